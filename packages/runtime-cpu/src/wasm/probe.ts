import { Builder } from "../vector/builder.ts";
import type { Target } from "../vector/target.ts";
import { emitModule, type Features } from "./emit.ts";
import type { Heap } from "./heap.ts";
import { type Imports, instantiate } from "./module.ts";

const BASELINE: Target = {
  name: "wasm",
  vectorBytes: 16,
  wordBytes: 4,
  // On x64, V8 keeps two of the sixteen for itself.
  registers: 14,
  fma: false,
  halfConversions: false,
  narrowestPartial: 1,
  cacheBytes: 512 * 1024,
};

/** Finds out what the engine and the machine under it can do. */
export function probe(heap: Heap, imports: Imports): { features: Features; target: Target } {
  // (1 + ε)(1 - ε) - 1 is -ε², or 0 if the product is rounded first.
  const epsilon = 2 ** -20;
  const k = new Builder({ ...BASELINE, fma: true });
  const [cell] = k.parameters;
  const x = k.load("f32", cell);
  k.store(cell, k.multiplyAdd(k.add(1, x), k.sub(1, x), -1));

  const bytes = emitModule(k.finish(), { relaxedSimd: true, sharedMemory: heap.shared });
  const features = { relaxedSimd: WebAssembly.validate(bytes), sharedMemory: heap.shared };
  if (!features.relaxedSimd) return { features, target: BASELINE };

  const region = heap.allocate(16);
  const lanes = new Float32Array(region.buffer(), region.byteOffset, 4).fill(epsilon);
  instantiate(bytes, imports)(region.address, 0, 0, 0);
  const fma = lanes[0] === -(epsilon ** 2);
  region.release();
  return { features, target: { ...BASELINE, fma } };
}

export function maySleep(heap: Heap): boolean {
  try {
    return Atomics.wait(new Int32Array(heap.memory.buffer, 0, 1), 0, -1, 0) === "not-equal";
  } catch {
    return false;
  }
}
