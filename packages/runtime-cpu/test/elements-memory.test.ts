import { byteSize, DTYPES, type DType, type Scalar, scalarFunction } from "@rlx/ir";
import { describe, expect, test } from "vitest";
import { gatherElements, loadElements, storeElements } from "../src/elements/memory.ts";
import { normalize } from "../src/elements/operations.ts";
import type { Engine } from "../src/engine.ts";
import { at, type Place } from "../src/vector/assembler.ts";
import { Builder, RESERVED_SCRATCH_BYTES } from "../src/vector/builder.ts";
import { bytesOf, mapOnce } from "./elements-kernel.ts";
import { randomStorage, sampleOperands, scalarsOf, seededRandom, stored } from "./elements-samples.ts";
import { engines } from "./engines.ts";

const LENGTH = 128;

/** Runs code that moves elements about within one array, and gives the array before and after. */
function rearrange(engine: Engine, dtype: DType, build: (k: Builder, element: (index: number) => Place) => void) {
  const storage = randomStorage(dtype, LENGTH, seededRandom(1));
  const before = scalarsOf(storage, dtype);
  const k = new Builder(engine.target);
  build(k, (index) => at(k.parameters[0], index * byteSize(dtype)));
  const code = engine.load(k.finish());
  const region = engine.allocate(RESERVED_SCRATCH_BYTES + storage.byteLength);
  const memory = new Uint8Array(region.buffer(), region.byteOffset + RESERVED_SCRATCH_BYTES, storage.byteLength);
  memory.set(bytesOf(storage));
  engine.call(code, region.address + RESERVED_SCRATCH_BYTES, 0, 0, region.address);
  bytesOf(storage).set(memory);
  code.release();
  region.release();
  return { before, after: scalarsOf(storage, dtype) };
}

describe.each(engines.map((engine) => [engine.target.name, engine] as const))("%s", (_, engine) => {
  const lanes = engine.target.vectorBytes / 4;

  test.each(DTYPES)("strided and partial accesses of %s touch only their elements", (dtype) => {
    const count = lanes - 1;
    const { before, after } = rearrange(engine, dtype, (k, element) => {
      const vector = loadElements(k, dtype, element(1), { stride: 3 * byteSize(dtype) });
      storeElements(k, dtype, element(64), vector, { count });
    });
    expect(after).toEqual(before.map((value, i) => (i >= 64 && i < 64 + count ? before[1 + 3 * (i - 64)] : value)));
  });

  test.each(DTYPES)("a gather of %s reads the elements that its lanes name", (dtype) => {
    const offsets = Array.from({ length: lanes }, (_, lane) => ((lane * 11) % 23) - 7);
    const { before, after } = rearrange(engine, dtype, (k, element) => {
      storeElements(k, dtype, element(64), gatherElements(k, dtype, element(8), k.constant("i32", offsets)));
    });
    expect(after.slice(64, 64 + lanes)).toEqual(offsets.map((offset) => before[8 + offset]));
  });

  test.each(["i8", "u8", "i16", "u16"] as const)("a store of %s wraps its lanes", (output) => {
    const arrays = sampleOperands(["i32"], 500);
    const actual = mapOnce(engine, { inputs: ["i32"], output }, arrays, (_, x) => x);
    expect(actual).toEqual(stored(output, scalarsOf(arrays[0]!, "i32")));
  });

  describe.each(["f16", "bf16"] as const)("%s", (half) => {
    const everyValue = Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits);
    const values = scalarsOf(everyValue, half) as number[];
    const differences = (actual: Scalar[], expected: Scalar[]) =>
      actual.flatMap((value, i) => (Object.is(value, expected[i]) ? [] : [[i, value, expected[i]]])).slice(0, 3);

    test("loads every bit pattern", () => {
      const actual = mapOnce(engine, { inputs: [half], output: "f32" }, [everyValue], (_, x) => x);
      expect(differences(scalarsOf(actual, "f32"), values)).toEqual([]);
    });

    test("rounds every tie to even, and the floats beside it to the nearer value", () => {
      const ties = new Uint32Array(Float32Array.from(values, (value, i) => value / 2 + values[i + 1]! / 2).buffer);
      const nearTies = Uint32Array.from({ length: 3 * ties.length }, (_, i) => ties[i % ties.length]! + (i >> 16) - 1);
      const xs = new Float32Array(nearTies.buffer);
      const cast = scalarFunction({ kind: "cast", dtype: half }, ["f32"]);
      const expected = Array.from(xs, (x) => cast(x));

      const byStore = mapOnce(engine, { inputs: ["f32"], output: half }, [xs], (_, x) => x);
      expect(differences(scalarsOf(byStore, half), expected)).toEqual([]);
      const inLanes = mapOnce(engine, { inputs: ["f32"], output: "f32" }, [xs], (k, x) => normalize(k, half, x));
      expect(differences(scalarsOf(inLanes, "f32"), expected)).toEqual([]);
    });

    test("keeps a NaN whatever its payload", () => {
      const nans = new Float32Array(Uint32Array.of(0x7f800001, 0x7fffffff, 0xffffffff, 0xff801000).buffer);
      const actual = mapOnce(engine, { inputs: ["f32"], output: half }, [nans], (_, x) => x);
      expect(scalarsOf(actual, half)).toEqual([NaN, NaN, NaN, NaN]);
    });
  });
});
