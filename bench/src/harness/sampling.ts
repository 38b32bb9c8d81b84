import { setTimeout as sleep } from "node:timers/promises";
import type { Step } from "../engines/engine.ts";

/** Short calls are timed in batches, so that a sample includes their share of garbage collection. */
const BATCH_MILLISECONDS = 1;

/** Kernels count a running thread's time only at each tick, which is commonly 4 ms. */
const QUIET_MILLISECONDS = 6;
const LONGEST_PAUSE_MILLISECONDS = 1000;

export class Sampler {
  private readonly step: Step;
  private readonly now: () => number;
  private batch = 1;

  constructor(step: Step, now: () => number = () => performance.now()) {
    this.step = step;
    this.now = now;
  }

  /** The milliseconds of one call, for each batch that starts within the time. There is at least one. */
  async sample(milliseconds: number): Promise<number[]> {
    const samples: number[] = [];
    const deadline = this.now() + milliseconds;
    while (samples.length === 0 || this.now() < deadline) {
      const start = this.now();
      for (let call = 0; call < this.batch; call++) {
        const result = this.step();
        if (result instanceof Promise) await result;
      }
      const elapsed = this.now() - start;
      if (elapsed < BATCH_MILLISECONDS) this.batch *= 2;
      else samples.push(elapsed / this.batch);
    }
    // The first batch found the threads asleep and the caches cold.
    return samples.length > 1 ? samples.slice(1) : samples;
  }
}

/** Waits until this process's threads have stopped spinning, which would slow the next engine. */
export async function untilQuiet(): Promise<void> {
  const deadline = performance.now() + LONGEST_PAUSE_MILLISECONDS;
  while (performance.now() < deadline) {
    const before = process.cpuUsage();
    await sleep(QUIET_MILLISECONDS);
    const { user, system } = process.cpuUsage(before);
    if ((user + system) / 1000 < QUIET_MILLISECONDS / 4) return;
  }
}
