// The process of one engine for one case. It sends its measurement to race.ts, and ends.
import { titleOf } from "../case.ts";
import { type Digest, digestOf } from "../harness/agreement.ts";
import { operandsOf } from "../harness/operands.ts";
import { median } from "../harness/statistics.ts";
import { gpuCases } from "./cases.ts";
import { GPU_ENGINES, type GpuEngineName } from "./engines.ts";
import { installWebGpu, meter } from "./meter.ts";

export interface Order {
  readonly engine: GpuEngineName;
  readonly title: string;
  readonly isSoftware: boolean;
  readonly milliseconds: number;
}

/** For one run: medians of its time, and of the time until its last submission. */
export interface Measurement {
  readonly digest: Digest;
  readonly dispatches: number;
  readonly milliseconds: number;
  readonly hostMilliseconds: number;
}

/** They compile the pipelines, and a later loss depends on the gradients and on the update. */
const WARM_UP_RUNS = 2;
const FEWEST_RUNS = 3;

async function measure({ engine, title, isSoftware, milliseconds }: Order): Promise<Measurement | undefined> {
  installWebGpu();
  const benchmark = gpuCases(isSoftware).find((each) => titleOf(each) === title)!;
  const prepared = await (await GPU_ENGINES[engine]())(benchmark, operandsOf(benchmark));
  if (!prepared) return undefined;
  const step = prepared.steps.get(engine === "rlx" ? "jit view" : "peer")!;
  for (let run = 0; run < WARM_UP_RUNS; run++) await step();
  const digest = digestOf(await step(), benchmark);

  const [totals, hosts]: [number[], number[]] = [[], []];
  for (
    const deadline = performance.now() + milliseconds;
    totals.length < FEWEST_RUNS || performance.now() < deadline;
  ) {
    meter.dispatches = 0;
    const start = performance.now();
    await step();
    totals.push(performance.now() - start);
    hosts.push(meter.lastSubmission - start);
  }
  return { digest, dispatches: meter.dispatches, milliseconds: median(totals), hostMilliseconds: median(hosts) };
}

const reply = await measure(JSON.parse(process.argv[2]!)).then(
  (value) => ({ value }),
  (error) => ({ error: String(error).split("\n")[0] }),
);
process.send!(reply, () => process.exit());
