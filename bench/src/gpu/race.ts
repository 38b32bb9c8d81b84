import { fork } from "node:child_process";
import { webgpu } from "@rlx/runtime-webgpu";
import { titleOf } from "../case.ts";
import { consensus, difference } from "../harness/agreement.ts";
import type { Reply } from "../harness/engine-process.ts";
import { scriptPath } from "../harness/scripts.ts";
import { type Options, UsageError } from "../options.ts";
import { Table, widest } from "../report/table.ts";
import { duration, times } from "../report/units.ts";
import { gpuCases } from "./cases.ts";
import { GPU_ENGINES, type GpuEngineName } from "./engines.ts";
import type { Measurement, Order } from "./worker.ts";

/** An engine's measurement of a case, or why there is none. */
type Entry = { readonly engine: GpuEngineName } & (Measurement | { readonly absence: string });

function measureApart(order: Order): Promise<Entry> {
  const { engine } = order;
  const child = fork(scriptPath("gpu/worker"), [JSON.stringify(order)], { serialization: "advanced", stdio: "ignore" });
  let entry: Entry | undefined;
  child.once("message", (reply: Reply<Measurement | undefined>) => {
    entry = {
      engine,
      ...("error" in reply ? { absence: `failed: ${reply.error}` } : (reply.value ?? { absence: "has no such case" })),
    };
  });
  return new Promise((resolve) =>
    child.once("close", (code, signal) =>
      resolve(entry ?? { engine, absence: `its process ended with ${signal ?? code}` }),
    ),
  );
}

/** An engine whose result differs from the others' loses its timing. */
function checked(entries: readonly Entry[]): Entry[] {
  const expected = consensus(
    entries.flatMap((entry) => ("digest" in entry ? [{ library: entry.engine, digest: entry.digest }] : [])),
  );
  return entries.map((entry) => {
    const mismatch = "digest" in entry && difference(entry.digest, expected!.digest);
    return mismatch ? { engine: entry.engine, absence: `it gives ${mismatch} as ${expected!.library} does` } : entry;
  });
}

function cellsOf(entry: Entry, [ours]: readonly Entry[]): string[] {
  if ("absence" in entry) return ["", "", "", "", entry.absence];
  const ratio = "milliseconds" in ours! && entry !== ours ? times(entry.milliseconds / ours.milliseconds) : "";
  return [String(entry.dispatches), duration(entry.hostMilliseconds), duration(entry.milliseconds), ratio];
}

/** Races RLX and its peers on the adapter that is present, one process at a time. */
export async function raceOnGpu({ filter, peers, pace, output }: Options): Promise<void> {
  const device = await webgpu().catch((error: Error) => Promise.reject<never>(new UsageError(error.message)));
  const { adapter, isSoftware } = device.info;
  device.close();
  const titles = gpuCases(isSoftware)
    .map(titleOf)
    .filter((title) => filter.test(title));
  if (titles.length === 0) throw new UsageError(`no case for WebGPU matches ${filter}`);
  if (output === "list") return console.log(titles.join("\n"));

  const print = output === "json" ? () => {} : console.log;
  const figures = ["dispatches", "host time", "total time", "over RLX's"];
  const table = new Table(
    [
      { heading: "case", width: widest(titles), align: "left" },
      { heading: "engine", width: widest(Object.keys(GPU_ENGINES)), align: "left" },
      ...figures.map((heading) => ({ heading, width: 0, align: "right" as const })),
      { heading: "", width: 3, align: "left" },
    ],
    output === "markdown",
  );
  print(
    `adapter: ${adapter}${isSoftware ? " (software, so its times say nothing about a GPU)" : ""}\n\n${table.head()}`,
  );

  const engines = (Object.keys(GPU_ENGINES) as GpuEngineName[]).filter(
    (name) => name === "rlx" || peers.includes(name),
  );
  const results: { title: string; entries: Entry[] }[] = [];
  for (const title of titles) {
    const measured: Entry[] = [];
    for (const engine of engines)
      measured.push(await measureApart({ engine, title, isSoftware, milliseconds: pace.milliseconds }));
    const entries = checked(measured);
    for (const entry of entries)
      print(table.line([entry === entries[0] ? title : "", entry.engine, ...cellsOf(entry, entries)]));
    results.push({ title, entries });
    if ("absence" in entries[0]!) process.exitCode = 1;
  }
  if (output === "json")
    console.log(
      JSON.stringify({ adapter, isSoftware, results }, (key, value) => (key === "digest" ? undefined : value), 2),
    );
}
