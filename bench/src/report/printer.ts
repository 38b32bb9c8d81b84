import type { TargetName } from "@rlx/runtime-cpu";
import type { EngineName } from "../engines/engine.ts";
import type { FirstRun, Limits } from "../harness/probes.ts";
import type { Race } from "../harness/race.ts";
import type { Options } from "../options.ts";
import type { Environment } from "./environment.ts";
import type { Goal } from "./goals.ts";
import { lossesOf, type Row, timeOf } from "./rows.ts";
import { type Column, Table, wholeTable, widest } from "./table.ts";
import { billions, duration, megabytes, percent, times } from "./units.ts";

export interface CaseResult extends Race {
  readonly title: string;
  readonly rows: readonly Row[];
}

const LEGEND = [
  "Times are medians, and include reading the result. A ratio above 1 means that RLX is faster.",
  "vs peer: view() against ort-node or PyTorch on their best instructions, or on Wasm against ort-web.",
  "vs JS: dataSync() against the faster of jax-js and tfjs, which have one thread under Node.",
  "of limit: the larger of view()'s two shares. Data that stays in a cache can pass 100% of the memory limit.",
];

const contender = ({ target, form }: Row): string => (form === "eager" ? target : `${target} ${form}`);

function shareOfLimit({ ofFma = 0, ofBandwidth = 0 }: Row): string {
  if (ofFma > ofBandwidth) return `${percent(ofFma)} FMA`;
  return ofBandwidth > 0 ? `${percent(ofBandwidth)} mem` : "";
}

/** Writes the report a part at a time, as plain text or as Markdown. */
export class Printer {
  private readonly options: Options;
  private readonly write: (text: string) => void;
  private readonly markdown: boolean;
  private readonly timings: Table;
  private hasTimings = false;

  constructor(options: Options, titles: readonly string[], write: (text: string) => void) {
    this.options = options;
    this.write = write;
    this.markdown = options.output === "markdown";
    const figures = (heading: string, width = 7): Column => ({ heading, width, align: "right" });
    this.timings = new Table(
      [
        { heading: "case", width: widest(titles), align: "left" },
        ...options.peers.map((peer) => figures(peer)),
        { heading: "RLX", width: "avx512 compile".length, align: "left" },
        ...["view()", "vs peer", "dataSync()", "vs JS"].map((heading) => figures(heading)),
        figures("of limit", 9),
      ],
      this.markdown,
    );
  }

  environment({ cpu, node, versions }: Environment): void {
    const { suite, threads, seed, pace } = this.options;
    const peers = Object.entries(versions).map(([name, version]) => `${name} ${version}`);
    this.list([
      `${cpu}, Node ${node}, ${threads} thread${threads === 1 ? "" : "s"}`,
      `Peers: ${peers.join(", ") || "none"}`,
      `Suite ${suite}, seed ${seed}, ${pace.milliseconds} ms for each timing in ${pace.rounds} interleaved rounds`,
    ]);
  }

  limits(limits: ReadonlyMap<TargetName, Limits>): void {
    const rows = Array.from(limits, ([target, { flopsPerSecond, bytesPerSecond }]) => [
      target,
      `${billions(flopsPerSecond)} GFLOP/s`,
      `${billions(bytesPerSecond)} GB/s`,
    ]);
    this.section("Limits", ["target", "FMA", "memory"], rows);
  }

  result(result: CaseResult): void {
    if (!this.hasTimings) {
      this.heading("Timings");
      this.list(LEGEND);
      this.write(`\n${this.timings.head()}`);
      this.hasTimings = true;
    }
    const timeCell = (engine: EngineName, time: number | undefined): string =>
      time ? duration(time) : (result.absences.find((absence) => absence.engine === engine)?.kind ?? "");
    const shared = [result.title, ...this.options.peers.map((peer) => timeCell(peer, timeOf(result, peer)))];
    const own = result.rows.map((row) => [
      contender(row),
      timeCell(row.target, row.view),
      row.runtime ? times(row.runtime.times) : "",
      timeCell(row.target, row.dataSync),
      row.javaScript ? times(row.javaScript.times) : "",
      shareOfLimit(row),
    ]);
    const [first = [], ...rest] = own;
    this.write(this.timings.line([...shared, ...first]));
    for (const cells of rest) this.write(this.timings.line([...shared.map(() => ""), ...cells]));
  }

  firstRuns(runs: readonly (FirstRun & { family: string; engine: EngineName })[]): void {
    const rows = runs.map(({ family, engine, milliseconds, bytes }) => [
      family,
      engine,
      duration(milliseconds),
      megabytes(bytes),
    ]);
    this.section("Load and first result", ["model", "engine", "time", "peak RSS"], rows);
  }

  conclusion(results: readonly CaseResult[], goals: readonly Goal[]): void {
    const problems = results.flatMap(({ title, absences }) =>
      absences.flatMap(({ engine, detail }) => (detail ? [[title, engine, detail]] : [])),
    );
    this.section("Not timed", ["case", "engine", "why"], problems);

    const rows = results.flatMap((result) => result.rows);
    this.losses("ONNX Runtime or PyTorch", rows, "runtime");
    this.losses("jax-js or tfjs", rows, "javaScript");

    const verdicts = goals.map(({ what, target, wanted, measured, met, worstCase = "" }) => {
      return [target, what, wanted, measured, met ? "met" : "MISSED", worstCase];
    });
    this.section("Goals", ["target", "goal", "wanted", "measured", "verdict", "worst case"], verdicts);
  }

  private losses(peers: string, rows: readonly Row[], against: "runtime" | "javaScript"): void {
    const compared = rows.filter((row) => row[against]).length;
    const losses = lossesOf(rows, against).map((loss) => {
      return [loss.row.title, contender(loss.row), times(loss.times), loss.peer];
    });
    const title = `Slower than ${peers}: ${losses.length} of ${compared} rows`;
    if (losses.length > 0) this.section(title, ["case", "RLX", "ratio", "peer"], losses);
    else if (compared > 0) this.heading(title);
  }

  private section(title: string, headings: readonly string[], rows: readonly string[][]): void {
    if (rows.length === 0) return;
    this.heading(title);
    this.write(wholeTable(headings, rows, this.markdown));
  }

  private heading(title: string): void {
    this.write(`\n${this.markdown ? "## " : ""}${title}\n`);
  }

  private list(lines: readonly string[]): void {
    for (const line of lines) this.write(this.markdown ? `- ${line}` : line);
  }
}
