// pnpm --filter @rlx/oracle-tests fuzz -- --device avx2 --count 20000 --seed 0
// The graphs run in a child process, so that a crash or a hang in generated code is reported with its seed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { parseArgs } from "node:util";
import { print } from "@rlx/ir";
import { type Device, reference } from "@rlx/runtime";
import { cpu, type TargetName } from "@rlx/runtime-cpu";
import { checkRandomGraph } from "../src/graphs/check.ts";
import { randomTrial } from "../src/graphs/generate.ts";

const PROGRESS_PIPE = 3;
const HANG_MILLISECONDS = 120_000;

const args = process.argv.slice(2).filter((arg) => arg !== "--");
const { values: options } = parseArgs({
  args,
  options: {
    device: { type: "string", default: "cpu" },
    threads: { type: "string" },
    seed: { type: "string", default: "0" },
    count: { type: "string", default: "1000" },
    "max-failures": { type: "string", default: "5" },
    "no-shrink": { type: "boolean", default: false },
    "child-from": { type: "string" },
  },
});
const [first, count, mostFailures] = [options.seed, options.count, options["max-failures"]].map(Number);
const end = first + count;

function open(): Device {
  if (options.device === "reference") return reference();
  const target = options.device === "cpu" ? undefined : (options.device as TargetName);
  return cpu({ target, threads: options.threads === undefined ? undefined : Number(options.threads) });
}

/** Tells the parent of each seed before it runs, and of each failure. */
async function work(from: number): Promise<void> {
  const device = open();
  for (let seed = from; seed < end; seed++) {
    writeSync(PROGRESS_PIPE, `${seed}\n`);
    const disagreement = await checkRandomGraph(device, seed, !options["no-shrink"]);
    if (!disagreement) continue;
    console.log(`${disagreement.report}\n`);
    writeSync(PROGRESS_PIPE, "failed\n");
  }
}

async function supervise(): Promise<void> {
  // Bad options fail here, and not once for each seed.
  open().close();
  const started = performance.now();
  const failed: number[] = [];
  let seed = first - 1;
  while (seed < end - 1 && failed.length < mostFailures) {
    const child = spawn(process.execPath, [...process.execArgv, process.argv[1]!, ...args, `--child-from=${++seed}`], {
      stdio: ["ignore", "inherit", "inherit", "pipe"],
    });
    const closed = once(child, "close");
    const watchdog = setTimeout(() => child.kill("SIGKILL"), HANG_MILLISECONDS);
    for await (const line of createInterface(child.stdio[PROGRESS_PIPE] as Readable)) {
      watchdog.refresh();
      if (line !== "failed") seed = Number(line);
      else if (failed.push(seed) === mostFailures) break;
    }
    if (failed.length === mostFailures) child.kill();
    const [code, signal] = await closed;
    clearTimeout(watchdog);
    if (code === 0 || failed.length === mostFailures) break;
    console.log(`seed ${seed}: the process ended with ${signal ?? code}\n${print(randomTrial(seed).graph)}\n`);
    failed.push(seed);
  }
  const seconds = ((performance.now() - started) / 1000).toFixed(0);
  const verdict = failed.length > 0 ? `these seeds failed: ${failed.join(" ")}` : "all agree";
  console.log(`${options.device}: ${seed - first + 1} graphs in ${seconds} s, ${verdict}`);
  process.exitCode = failed.length > 0 ? 1 : 0;
}

await (options["child-from"] === undefined ? supervise() : work(Number(options["child-from"])));
