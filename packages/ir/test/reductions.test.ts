import { expect, test } from "vitest";
import { combiner } from "../src/index.ts";
import {
  Dice,
  eager,
  expectClose,
  expectTensor,
  numbers,
  positions,
  reader,
  scalars,
  tensor,
  total,
  upTo,
  vector,
} from "./harness.ts";

const NAN = Number.NaN;
const mean = (xs: number[]): number => total(xs) / xs.length;
const variance = (xs: number[]): number => mean(xs.map((x) => x * x)) - mean(xs) ** 2;

const statistics = {
  sum: total,
  prod: (xs: number[]) => xs.reduce((a, b) => a * b, 1),
  max: (xs: number[]) => Math.max(...xs),
  min: (xs: number[]) => Math.min(...xs),
  mean,
  var: variance,
  std: (xs: number[]) => Math.sqrt(variance(xs)),
  norm: (xs: number[]) => Math.hypot(...xs),
  logsumexp: (xs: number[]) => Math.log(total(xs.map(Math.exp))),
};

test.each(Object.entries(statistics))("%s over any set of axes matches its definition", (name, statistic) => {
  const dice = new Dice(4);
  for (const _ of upTo(25)) {
    const sizes = dice.list(dice.between(0, 4), 1, 4);
    const axes = upTo(sizes.length).filter(() => dice.uniform() < 0.5);
    const x = dice.floats(sizes);
    const at = reader(x);
    const kept = sizes.map((size, axis) => (axes.includes(axis) ? 1 : size));
    const within = positions(sizes.map((size, axis) => size / kept[axis]!));
    const expected = positions(kept).map((p) => statistic(within.map((q) => at(...p.map((i, axis) => i + q[axis]!)))));
    const result = eager[name as keyof typeof statistics](
      x,
      axes.map((axis) => axis - sizes.length),
      true,
    );
    expect(result.shape.dims).toEqual(kept);
    expectClose(result, expected, 1e-10);
  }
});

test("an empty axis gives each reduction's identity, or an error where there is none", () => {
  const empty = tensor([], [0, 1]);
  const names = ["sum", "prod", "mean", "var", "norm", "logsumexp", "any", "all"] as const;
  expect(names.flatMap((name) => numbers(eager[name](empty, 0)))).toEqual([0, 1, NAN, NAN, 0, -Infinity, 0, 1]);
  expect(() => eager.max(empty, 0)).toThrow("max: axis 0 of f32[0, 1] is empty");
  expect(() => eager.argmin(empty, 0)).toThrow("argmin: axis 0 of f32[0, 1] is empty");
  expectTensor(eager.max(empty, 1), [0], []);
  expectTensor(eager.softmax(empty, 0), [0, 1], []);
});

test("logsumexp survives large and infinite elements", () => {
  const x = tensor([-Infinity, -Infinity, 1e4, 1e4, Infinity, 0, NAN, 0], [4, 2], "f64");
  expectClose(eager.logsumexp(x, 1), [-Infinity, 1e4 + Math.LN2, Infinity, NAN]);
});

test("variance does not cancel far from zero", () => {
  expect(numbers(eager.var(tensor([1e7, 1e7 + 2])))).toEqual([1]);
});

test("long sums keep their accuracy, in half types too", () => {
  expect(numbers(eager.sum(eager.full([2_000_000], 0.1)))).toEqual([Math.fround(2e6 * Math.fround(0.1))]);
  expect(numbers(eager.sum(eager.full([5000], 1, "f16")))).toEqual([5000]);
  expect(numbers(eager.cumsum(eager.full([5000], 1, "f16"), 0)).at(-1)).toBe(5000);
});

test("an integer sum wraps in its dtype, and an integer mean floors without overflow", () => {
  expect(scalars(eager.sum(vector("u8", 200, 100)))).toEqual([44]);
  expect(scalars(eager.mean(vector("u8", 200, 101)))).toEqual([150]);
  expect(scalars(eager.mean(vector("i64", -3, -4)))).toEqual([-4n]);
});

test("any and all treat every non-zero value as true", () => {
  const x = tensor([0, -0, NAN, 0, 0.5, -2], [3, 2]);
  expect(numbers(eager.any(x, 1))).toEqual([0, 1, 1]);
  expect(numbers(eager.all(x, 1))).toEqual([0, 0, 1]);
});

test("argmax and argmin take the first of a tie, and the first NaN", () => {
  const x = tensor([1, 7, 7, 1, 2, NAN, 9, NAN, -Infinity, -Infinity, -Infinity, -Infinity], [3, 4]);
  expect(scalars(eager.argmax(x, 1))).toEqual([1n, 1n, 0n]);
  expectTensor(eager.argmin(x, -1, true), [3, 1], [0, 1, 0]);
  expectTensor(eager.argmax(tensor([1, 2, 5, 3], [2, 2], "i8")), [], [2]);
});

test("running sums and products follow their axis", () => {
  const x = tensor([1, 2, 3, 4, 5, 6], [2, 3]);
  expect(numbers(eager.cumsum(x, 0))).toEqual([1, 2, 3, 5, 7, 9]);
  expect(numbers(eager.cumprod(x, -1))).toEqual([1, 2, 6, 4, 20, 120]);
});

test("the order is stable in both directions, with NaN largest and -0 equal to 0", () => {
  const x = tensor([0, NAN, -0, 2, -Infinity, 2]);
  expect(numbers(eager.argsort(x))).toEqual([4, 0, 2, 3, 5, 1]);
  expect(numbers(eager.argsort(x, 0, true))).toEqual([1, 3, 5, 0, 2, 4]);
  expect(numbers(eager.sort(x))).toEqual([-Infinity, 0, -0, 2, 2, NAN]);
});

test("topk gives values and indices along any axis", () => {
  const { values, indices } = eager.topk(tensor([1, 9, 5, 3, 4, 7], [3, 2]), 2, 0);
  expectTensor(values, [2, 2], [5, 9, 4, 7]);
  expectTensor(indices, [2, 2], [1, 0, 2, 2]);
  expectTensor(eager.topk(tensor([3, 1, 2]), 1, -1, false).values, [1], [1]);
});

test("a combiner starts from the identity of its dtype", () => {
  expect(combiner("max", "i8").identity).toBe(-128);
  expect(combiner("min", "u64").identity).toBe(2n ** 64n - 1n);
  expect(combiner("max", "f16").identity).toBe(-Infinity);
  expect(combiner("prod", "i32").combine(2 ** 30 + 1, 2 ** 30 + 1)).toBe(-(2 ** 31) + 1);
});
