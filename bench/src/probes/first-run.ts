// Prints how long an engine takes from nothing to a model's first result, and the most memory that it held by then.
import { openEngine } from "../engines/open.ts";
import type { WorkerSetup } from "../harness/engine-process.ts";
import { operandsOf } from "../harness/operands.ts";
import type { FirstRun } from "../harness/probes.ts";
import { casesOf } from "../suites/index.ts";

const setup: WorkerSetup = JSON.parse(process.argv[2]!);
const benchmark = casesOf(setup).find(({ family }) => family === process.argv[3])!;
const operands = operandsOf(benchmark);

const start = performance.now();
const prepared = await (await openEngine(setup))(benchmark, operands);
await [...prepared!.steps.values()][0]!();
const result: FirstRun = { milliseconds: performance.now() - start, bytes: process.resourceUsage().maxRSS * 1024 };
console.log(JSON.stringify(result));
process.exit();
