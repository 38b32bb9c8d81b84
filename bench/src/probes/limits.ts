// Prints the most arithmetic and memory traffic that a target reaches, from loops that do nothing else.
// It has a process to itself, as it bundles its own copy of the engines.
import type { Code, Engine, Words } from "../../../packages/runtime-cpu/src/engine.ts";
import { at } from "../../../packages/runtime-cpu/src/vector/assembler.ts";
import { Builder } from "../../../packages/runtime-cpu/src/vector/builder.ts";
import { openWasmEngine } from "../../../packages/runtime-cpu/src/wasm/engine.ts";
import { nodeWorkers } from "../../../packages/runtime-cpu/src/wasm/node-workers.ts";
import { openNativeEngine } from "../../../packages/runtime-cpu/src/x64/engine.ts";
import type { Limits } from "../harness/probes.ts";

/** A new thread can share a core with its maker for a tenth of a second, which would lower the limit. */
const ATTEMPTS = 40;
/** About 10 ms of work, beside which waking a thread is nothing. */
const MULTIPLY_ADDS = 2 ** 26;
/** Several times the last cache of a desktop processor. */
const MEMORY_BYTES = 2 ** 28;
const VECTORS_PER_STEP = 8;

const [targetName, threadCount] = process.argv.slice(2);
const engine = open();
const { target } = engine;
const threads = engine.threads ? Number(threadCount) : 1;
const memory = engine.allocate(MEMORY_BYTES);
const shareBytes = Math.floor(MEMORY_BYTES / threads / 2 ** 16) * 2 ** 16;

function open(): Engine {
  const opened =
    targetName === "avx512" || targetName === "avx2" ? openNativeEngine(targetName) : openWasmEngine(nodeWorkers);
  if (typeof opened === "string") throw new Error(opened);
  return opened;
}

/** Code that takes an address and a number of steps. */
function load(build: (k: Builder) => void): Code {
  const k = new Builder(target);
  build(k);
  return engine.load(k.finish());
}

/** The shortest time in which every thread runs the code on its own share of the memory. */
async function bestSeconds(code: Code, steps: number): Promise<number> {
  const argumentsOf = (thread: number): Words => [memory.address + thread * shareBytes, steps, 0, 0];
  let best = Number.POSITIVE_INFINITY;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const start = performance.now();
    const others = Array.from({ length: threads - 1 }, (_, i) => engine.threads!.call(code, argumentsOf(i + 1)));
    engine.call(code, ...argumentsOf(0));
    await Promise.all(others);
    best = Math.min(best, (performance.now() - start) / 1000);
  }
  return best;
}

/** Independent chains of multiply-adds hide each other's latency, until they no longer fit in registers. */
async function flopsPerSecond(chains: number): Promise<number> {
  const code = load((k) => {
    const [address, steps] = k.parameters;
    const vector = (i: number) => at(address, i * target.vectorBytes);
    const [scale, shift] = [k.load("f32", vector(chains)), k.load("f32", vector(chains + 1))];
    const sums = Array.from({ length: chains }, (_, i) => k.variable(k.load("f32", vector(i))));
    k.repeat(steps, () => {
      for (const [i, sum] of sums.entries()) {
        // Unfused, a product of two invariants would be hoisted, and one that feeds a sum would make it wait.
        if (target.fma) k.assign(sum, k.multiplyAdd(scale, shift, sum));
        else k.assign(sum, i % 2 === 0 ? k.mul(sum, scale) : k.add(sum, shift));
      }
    });
    for (const [i, sum] of sums.entries()) k.store(vector(i), sum);
  });
  const steps = Math.floor(MULTIPLY_ADDS / chains);
  return (
    (threads * steps * chains * (target.vectorBytes / 4) * (target.fma ? 2 : 1)) / (await bestSeconds(code, steps))
  );
}

/** Walks the two halves of a thread's share together, and either sums both or copies one to the other. */
async function bytesPerSecond(traffic: "read" | "copy"): Promise<number> {
  const stepBytes = VECTORS_PER_STEP * target.vectorBytes;
  const code = load((k) => {
    const [address, steps] = k.parameters;
    const [low, high] = [k.counter(address), k.counter(k.plus(address, shareBytes / 2))];
    const sums = Array.from({ length: VECTORS_PER_STEP }, () => k.variable(k.constant("i32", 0)));
    k.repeat(steps, () => {
      for (const [i, sum] of sums.entries()) {
        const offset = i * target.vectorBytes;
        const value = k.load("i32", at(low, offset));
        if (traffic === "copy") k.store(at(high, offset), value);
        else k.assign(sum, k.add(sum, k.add(value, k.load("i32", at(high, offset)))));
      }
      k.advance(low, stepBytes);
      k.advance(high, stepBytes);
    });
    for (const [i, sum] of sums.entries()) k.store(at(address, i * target.vectorBytes), sum);
  });
  return (threads * shareBytes) / (await bestSeconds(code, shareBytes / 2 / stepBytes));
}

// Pages that were never written would all be one page of zeros, which stays in the cache.
new Float32Array(memory.buffer(), memory.byteOffset, MEMORY_BYTES / 4).fill(1);

const limits: Limits = {
  flopsPerSecond: Math.max(await flopsPerSecond(10), await flopsPerSecond(12)),
  bytesPerSecond: Math.max(await bytesPerSecond("read"), await bytesPerSecond("copy")),
};
console.log(JSON.stringify(limits));
