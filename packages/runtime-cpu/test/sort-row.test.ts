import { byteSize, DTYPES, type DType, isFloat, readScalar, type Scalar, storageClass, writeScalar } from "@rlx/ir";
import { describe, expect, test } from "vitest";
import type { Code, Engine } from "../src/engine.ts";
import { sortRow, sortWorkspaceBytes } from "../src/schedules/sort-row.ts";
import { at } from "../src/vector/assembler.ts";
import { RESERVED_SCRATCH_BYTES } from "../src/vector/builder.ts";
import type { Register, Word } from "../src/vector/program.ts";
import { engines } from "./engines.ts";
import { expectSame, load, Random, times } from "./vector/harness.ts";

const GUARD_BYTES = 256;
const JUNK = 0x81;

interface Row {
  readonly dtype: DType;
  readonly bytes: Uint8Array;
  readonly values: readonly Scalar[];
}

function rowOf(dtype: DType, bytes: Uint8Array): Row {
  const storage = new (storageClass(dtype))(bytes.buffer as ArrayBuffer);
  return { dtype, bytes, values: times(storage.length, (i) => readScalar(storage, dtype, i)) };
}

function rowFrom(dtype: DType, values: readonly Scalar[]): Row {
  const storage = new (storageClass(dtype))(values.length);
  for (const [i, value] of values.entries()) writeScalar(storage, dtype, i, value);
  return rowOf(dtype, new Uint8Array(storage.buffer));
}

/** Any bits at all, so NaNs of both signs too. */
const randomBits = (dtype: DType, length: number, random: Random): Row =>
  rowOf(
    dtype,
    random.bytes(length * byteSize(dtype)).map((byte) => (dtype === "bool" ? byte & 1 : byte)),
  );

function edges(dtype: DType): Scalar[] {
  if (isFloat(dtype)) return [0, -0, NaN, Infinity, -Infinity, 1, -1];
  if (dtype === "bool") return [0, 1];
  const top = 2n ** BigInt(byteSize(dtype) * 8 - 1);
  return [0n, 1n, -1n, top, top - 1n].map((value) => (byteSize(dtype) === 8 ? value : Number(value)));
}

function compare(a: Scalar, b: Scalar): number {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  return a < b ? -1 : a > b ? 1 : 0;
}

function rows(dtype: DType, length: number, random: Random): Record<string, Row> {
  const shuffled = randomBits(dtype, length, random);
  const sorted = shuffled.values.toSorted(compare);
  const [edge, other] = [random.pick(edges(dtype)), random.pick(edges(dtype))];
  return {
    shuffled,
    sorted: rowFrom(dtype, sorted),
    reversed: rowFrom(dtype, sorted.toReversed()),
    "nearly sorted": rowFrom(
      dtype,
      sorted.map((value, i) => (i === length - 1 ? edge : value)),
    ),
    edges: rowFrom(
      dtype,
      times(length, () => random.pick(edges(dtype))),
    ),
    equal: rowFrom(dtype, Array(length).fill(edge)),
    periodic: rowFrom(
      dtype,
      shuffled.values.map((value, i) => (i % 32 === 3 ? value : other)),
    ),
  };
}

interface Sizes {
  readonly inputStride: number;
  readonly length: number;
  readonly count: number;
  readonly outputStride: number;
}

const ARGUMENTS = ["input", "inputStride", "length", "count", "output", "outputStride", "workspace"] as const;
type Arguments = Record<(typeof ARGUMENTS)[number], Register>;

function loadSort(
  engine: Engine,
  dtype: DType,
  descending: boolean,
  baked: Partial<Record<keyof Sizes, Word>> = {},
): Code {
  return load(engine, (k) => {
    const words = ARGUMENTS.map((name, i) => [name, k.loadWord(at(k.parameters[0], i * 8))]);
    sortRow(k, { dtype, descending, ...(Object.fromEntries(words) as Arguments), ...baked });
  });
}

/** Runs the kernel over junk, and checks that it writes nothing beside its output and its workspace. */
function places(engine: Engine, code: Code, { dtype, bytes }: Row, sizes: Sizes): number[] {
  const { inputStride, length, count, outputStride } = sizes;
  const workspaceBytes = sortWorkspaceBytes(dtype, length, count);
  const needs = [
    ARGUMENTS.length * 8,
    RESERVED_SCRATCH_BYTES,
    (length + 1) * Math.abs(inputStride),
    count * outputStride,
    workspaceBytes,
  ];
  const regions = needs.map((size) => engine.allocate(size + GUARD_BYTES));
  const views = regions.map((region) => new Uint8Array(region.buffer(), region.byteOffset, region.bytes).fill(JUNK));
  const [words, scratch, input, output, workspace] = regions.map(({ address }) => address) as number[];
  const [wordView, , inputView, outputView, workspaceView] = views;

  const first = inputStride < 0 ? -inputStride * length : 0;
  const size = byteSize(dtype);
  for (let i = 0; i < bytes.length; i++)
    inputView![first + Math.floor(i / size) * inputStride + (i % size)] = bytes[i]!;
  const values = { ...sizes, input: input! + first, output: output!, workspace: workspace! };
  new BigInt64Array(wordView!.buffer, wordView!.byteOffset, ARGUMENTS.length).set(
    ARGUMENTS.map((name) => BigInt(values[name])),
  );
  engine.call(code, words!, 0, 0, scratch!);

  const written = new DataView(outputView!.buffer, outputView!.byteOffset);
  const result = times(count, (i) => Number(written.getBigInt64(i * outputStride, true)));
  for (let i = 0; i < count; i++) outputView!.fill(JUNK, i * outputStride, i * outputStride + 8);
  expect(
    [outputView!, workspaceView!.subarray(workspaceBytes)].every((view) => view.every((byte) => byte === JUNK)),
  ).toBe(true);
  for (const region of regions) region.release();
  return result;
}

function stableOrder({ values }: Row, descending: boolean): number[] {
  return [...values.keys()].sort((a, b) => compare(values[a]!, values[b]!) * (descending ? -1 : 1));
}

for (const engine of engines) {
  describe(`sortRow on ${engine.target.name}`, () => {
    test.each(DTYPES)("gives the stable order of %s", (dtype) => {
      const random = new Random(DTYPES.indexOf(dtype));
      for (const descending of [false, true]) {
        const code = loadSort(engine, dtype, descending);
        for (const length of [
          0,
          1,
          3,
          8,
          17 + random.below(15),
          32,
          64,
          128 + random.below(200),
          1000 + random.below(40),
        ]) {
          for (const [name, row] of Object.entries(rows(dtype, length, random))) {
            const order = stableOrder(row, descending);
            const counts = [random.below(2), 2 + random.below(3), 5 + random.below(12), 100, length];
            for (const count of new Set(counts.map((wanted) => Math.min(wanted, length)))) {
              const inputStride = byteSize(dtype) * random.pick([1, 1, 3, -1]);
              const sizes = { inputStride, length, count, outputStride: random.pick([8, 24]) };
              const what = `${name}, descending ${descending}, ${JSON.stringify(sizes)}`;
              expectSame(what, places(engine, code, row, sizes), order.slice(0, count));
            }
          }
        }
        code.release();
      }
    });

    test.each(["f32", "u64"] as const)("handles long rows of %s", (dtype) => {
      const length = 20_011;
      const code = loadSort(engine, dtype, true);
      for (const [name, row] of Object.entries(rows(dtype, length, new Random(1)))) {
        const order = stableOrder(row, true);
        for (const count of [1, 5, 100, 2000, length]) {
          const sizes = { inputStride: byteSize(dtype), length, count, outputStride: 8 };
          expectSame(`${count} of ${name}`, places(engine, code, row, sizes), order.slice(0, count));
        }
      }
      code.release();
    });

    test.each([4, 12, 0])("takes sizes that are numbers, with an input stride of %i", (inputStride) => {
      const row = inputStride === 0 ? rowFrom("f32", Array(300).fill(2)) : randomBits("f32", 300, new Random(2));
      const sizes = { inputStride, length: 300, count: 7, outputStride: 8 };
      const code = loadSort(engine, "f32", false, sizes);
      expect(places(engine, code, row, sizes)).toEqual(stableOrder(row, false).slice(0, 7));
      code.release();
    });
  });
}
