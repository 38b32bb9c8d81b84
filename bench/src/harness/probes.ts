import type { TargetName } from "@rlx/runtime-cpu";
import type { WorkerSetup } from "./engine-process.ts";
import { runNode, scriptPath } from "./scripts.ts";
import { median } from "./statistics.ts";

const START_UP_ROUNDS = 9;

export interface Limits {
  readonly flopsPerSecond: number;
  /** Bytes read and written, in memory that no cache holds. */
  readonly bytesPerSecond: number;
}

export interface StartUp {
  readonly target: TargetName;
  readonly milliseconds: number;
  /** Those of an empty script. */
  readonly emptyMilliseconds: number;
}

export interface PeakMemory {
  readonly target: TargetName;
  readonly bytes: number;
}

/** From loading the library to a model's first result. */
export interface FirstRun {
  readonly milliseconds: number;
  /** The peak of the resident memory. */
  readonly bytes: number;
}

export function measureFirstRun(setup: WorkerSetup, family: string): FirstRun {
  const run = (): FirstRun => JSON.parse(runNode(scriptPath("probes/first-run"), JSON.stringify(setup), family));
  const runs = [run(), run(), run()];
  return {
    milliseconds: median(runs.map(({ milliseconds }) => milliseconds)),
    bytes: median(runs.map(({ bytes }) => bytes)),
  };
}

export function measureLimits(target: TargetName, threads: number): Limits {
  return JSON.parse(runNode(scriptPath("probes/limits"), target, threads));
}

export function measureStartUp(target: TargetName, threads: number): StartUp {
  const lifetime = (...args: (string | number)[]): number => {
    const start = performance.now();
    runNode(...args);
    return performance.now() - start;
  };
  const rounds = Array.from({ length: START_UP_ROUNDS }, () => ({
    empty: lifetime("--eval", ""),
    script: lifetime(scriptPath("probes/first-result"), target, threads),
  }));
  return {
    target,
    milliseconds: median(rounds.map(({ script }) => script)),
    emptyMilliseconds: median(rounds.map(({ empty }) => empty)),
  };
}

export function measurePeakMemory(target: TargetName, threads: number): PeakMemory {
  return { target, bytes: Number(runNode(scriptPath("probes/long-loop"), target, threads)) };
}

/** How much the resident memory grows after the first fifth of a long training loop. */
export function measureGrowth(target: TargetName, threads: number): PeakMemory {
  const peaks: number[] = JSON.parse(runNode(scriptPath("probes/long-training"), target, threads));
  return { target, bytes: Math.max(...peaks) - Math.max(...peaks.slice(0, peaks.length / 5)) };
}

/** How many times as long a text model takes over 50 lengths when it has met none of them. */
export function measureNewLengths(target: TargetName, threads: number, file: string): number {
  const ratio = (): number => {
    const [first, second] = JSON.parse(runNode(scriptPath("probes/new-lengths"), target, threads, file));
    return first / second;
  };
  return median([ratio(), ratio(), ratio()]);
}
