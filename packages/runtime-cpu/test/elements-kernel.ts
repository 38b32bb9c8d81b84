import { type DType, type Storage, storageClass } from "@rlx/ir";
import { loadElements, storeElements } from "../src/elements/memory.ts";
import type { Engine } from "../src/engine.ts";
import { at } from "../src/vector/assembler.ts";
import { Builder, RESERVED_SCRATCH_BYTES, type Vector } from "../src/vector/builder.ts";

/** A kernel that maps arrays of some dtypes to one array, a whole vector at a time. */
export interface MapKernel {
  /** The result is a view of the kernel's memory, and holds until the next run. */
  run(inputs: readonly Storage[]): Storage;
  release(): void;
}

export interface MapSignature {
  readonly inputs: readonly DType[];
  readonly output: DType;
  /** The longest array that it will be given. */
  readonly capacity: number;
}

export function mapKernel(
  engine: Engine,
  { inputs, output, capacity }: MapSignature,
  build: (k: Builder, ...operands: Vector[]) => Vector,
): MapKernel {
  const k = new Builder(engine.target);
  const dtypes = [...inputs, output];
  const start = (array: number) => RESERVED_SCRATCH_BYTES + array * (capacity + k.lanes) * 8;
  const [base, length] = k.parameters;
  k.range(0, length, k.lanes, (index) => {
    const places = dtypes.map((dtype, i) =>
      at(k.pointer(base, k.times(index, storageClass(dtype).BYTES_PER_ELEMENT)), start(i)),
    );
    const operands = inputs.map((dtype, i) => loadElements(k, dtype, places[i]!));
    storeElements(k, output, places.at(-1)!, build(k, ...operands));
  });
  const code = engine.load(k.finish());
  const region = engine.allocate(start(dtypes.length));

  return {
    run(arrays) {
      const { length } = arrays[0]!;
      const memory = new Uint8Array(region.buffer(), region.byteOffset, region.bytes);
      for (const [i, array] of arrays.entries()) memory.set(bytesOf(array), start(i));
      engine.call(code, region.address, length, 0, region.address);
      return new (storageClass(output))(
        region.buffer() as ArrayBuffer,
        region.byteOffset + start(inputs.length),
        length,
      );
    },
    release() {
      code.release();
      region.release();
    },
  };
}

/** Builds a kernel and runs it once. */
export function mapOnce(
  engine: Engine,
  signature: Omit<MapSignature, "capacity">,
  arrays: readonly Storage[],
  build: (k: Builder, ...operands: Vector[]) => Vector,
): Storage {
  const kernel = mapKernel(engine, { ...signature, capacity: arrays[0]!.length }, build);
  const result = kernel.run(arrays).slice();
  kernel.release();
  return result;
}

export const bytesOf = (array: Storage): Uint8Array => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
