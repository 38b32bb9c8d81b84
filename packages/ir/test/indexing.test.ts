import { expect, test } from "vitest";
import { DataError } from "../src/index.ts";
import {
  counting,
  Dice,
  eager,
  expectTensor,
  type Known,
  numbers,
  positions,
  reader,
  tensor,
  upTo,
  vector,
} from "./harness.ts";

const combine = {
  none: (_: number, b: number) => b,
  add: (a: number, b: number) => a + b,
  mul: (a: number, b: number) => a * b,
  max: Math.max,
  min: Math.min,
};
const reductions = ["none", "add", "mul", "max", "min"] as const;
const wrap = (index: number, size: number): number => (index + size) % size;
const start = (value: number) => tensor([value], [], "i64");

test("gather is NumPy's take", () => {
  const dice = new Dice(6);
  for (const _ of upTo(40)) {
    const [sizes, indexSizes] = [dice.list(dice.between(1, 3), 1, 4), dice.list(dice.between(0, 2), 0, 3)];
    const axis = dice.between(0, sizes.length - 1);
    const indices = dice.integers(indexSizes, -sizes[axis]!, sizes[axis]! - 1, dice.pick(["i8", "i32", "i64"]));
    const [at, index] = [reader(counting(sizes)), reader(indices)];
    const result = sizes.toSpliced(axis, 1, ...indexSizes);
    const expected = positions(result).map((p) =>
      at(
        ...p.toSpliced(axis, indexSizes.length, wrap(index(...p.slice(axis, axis + indexSizes.length)), sizes[axis]!)),
      ),
    );
    expectTensor(eager.gather(counting(sizes), indices, axis), result, expected);
  }
});

/** Checks a gather and its scatter against the offsets in the data that their indices mean. */
function expectAddresses(
  dice: Dice,
  sizes: number[],
  picked: number[],
  offsets: number[],
  ops: {
    gather(data: Known): Known;
    scatter(data: Known, updates: Known, reduction: (typeof reductions)[number]): Known;
  },
): void {
  expectTensor(ops.gather(counting(sizes)), picked, offsets);
  const [data, updates] = [dice.floats(sizes), dice.floats(picked)];
  for (const reduction of reductions) {
    const expected = numbers(data);
    for (const [n, update] of numbers(updates).entries())
      expected[offsets[n]!] = combine[reduction](expected[offsets[n]!]!, update);
    expectTensor(ops.scatter(data, updates, reduction), sizes, expected);
  }
}

test("gatherElements and scatterElements replace one coordinate, also with indices smaller than the data", () => {
  const dice = new Dice(7);
  for (const _ of upTo(40)) {
    const sizes = dice.list(dice.between(1, 3), 1, 4);
    const axis = dice.between(0, sizes.length - 1);
    const picked = sizes.map((size, n) => dice.between(1, n === axis ? 6 : size));
    const indices = dice.integers(picked, -sizes[axis]!, sizes[axis]! - 1);
    const [offset, index] = [reader(counting(sizes)), reader(indices)];
    const offsets = positions(picked).map((p) => offset(...p.with(axis, wrap(index(...p), sizes[axis]!))));
    expectAddresses(dice, sizes, picked, offsets, {
      gather: (data) => eager.gatherElements(data, indices, axis),
      scatter: (data, updates, reduction) => eager.scatterElements(data, indices, updates, axis, reduction),
    });
  }
});

test("gatherNd and scatterNd take coordinates from the last axis", () => {
  const dice = new Dice(8);
  for (const _ of upTo(40)) {
    const sizes = dice.list(dice.between(1, 3), 2, 4);
    const [points, count] = [dice.list(dice.between(0, 2), 1, 3), dice.between(1, sizes.length)];
    const indices = dice.integers([...points, count], -2, 1);
    const [offset, index] = [reader(counting(sizes)), reader(indices)];
    const picked = [...points, ...sizes.slice(count)];
    const offsets = positions(picked).map((p) =>
      offset(
        ...upTo(count).map((n) => wrap(index(...p.slice(0, points.length), n), sizes[n]!)),
        ...p.slice(points.length),
      ),
    );
    expectAddresses(dice, sizes, picked, offsets, {
      gather: (data) => eager.gatherNd(data, indices),
      scatter: (data, updates, reduction) => eager.scatterNd(data, indices, updates, reduction),
    });
  }
});

test("gatherNd indexes within each batch", () => {
  expectTensor(eager.gatherNd(counting([2, 2, 2]), tensor([1, 0], [2, 1], "i64"), 1), [2, 2], [2, 3, 4, 5]);
});

test("scatter writes into zeros, and the last write wins", () => {
  expectTensor(eager.scatter(tensor([5, 6, 7]), vector("i64", 2, 0, 2), 0), [3], [6, 0, 7]);
  expectTensor(eager.scatter(counting([2, 2]), vector("i64", 1, 0), 0), [2, 2], [2, 3, 0, 1]);
});

test("oneHot marks each index", () => {
  expectTensor(eager.oneHot(vector("u8", 2, 0), 3), [2, 3], [0, 0, 1, 1, 0, 0]);
});

test("narrow and updateSlice take a start that is data", () => {
  const x = counting([2, 4]);
  const update = tensor([-1, -2, -3, -4], [2, 2]);
  expectTensor(eager.narrow(x, 1, start(1), 2), [2, 2], [1, 2, 5, 6]);
  expectTensor(eager.narrow(x, 1, start(-2), 2), [2, 2], [2, 3, 6, 7]);
  for (const from of [1, -3, start(1)])
    expectTensor(eager.updateSlice(x, update, -1, from), [2, 4], [0, -1, -2, 3, 4, -3, -4, 7]);
  for (const from of [3, -1, -5]) {
    expect(() => eager.narrow(x, 1, start(from), 2)).toThrow(/^narrow: start .* out of range/);
    expect(() => eager.updateSlice(x, update, 1, start(from))).toThrow(/^updateSlice: start .* out of range/);
  }
});

test("an index out of range is a fault, however it would wrap", () => {
  for (const index of [vector("i64", 3), vector("i64", -4), vector("i64", 2n ** 32n), vector("u64", 2n ** 64n - 1n)]) {
    expect(() => eager.gather(counting([3]), index)).toThrow(DataError);
    expect(() => eager.scatterElements(counting([3]), index, tensor([1]), 0)).toThrow(
      /^scatterElements: index .* out of range/,
    );
    expect(() => eager.oneHot(index, 3)).toThrow(DataError);
  }
  expect(() => eager.gather(counting([0]), vector("i64", 0))).toThrow(/^gather: .*out of range/);
});

test("the primitives clamp indices that nothing has checked", () => {
  expectTensor(eager.op({ kind: "gatherAlong", axes: [0] }, [tensor([5, 6]), vector("i32", -9, 9)]), [2], [5, 6]);
});
