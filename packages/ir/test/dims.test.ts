import { expect, test } from "vitest";
import { bindSymbols, type Dim, dims, formatShape, ShapeError, shape } from "../src/index.ts";
import { Dice, upTo } from "./harness.ts";

type Sizes = Map<string, number>;

/** A random dim, with the same arithmetic on plain numbers. */
function expression(dice: Dice, depth: number): { dim: Dim; at(sizes: Sizes): number } {
  if (depth === 0) {
    const leaf = dice.pick(["a", "b", "c", dice.between(0, 7)]);
    return { dim: leaf, at: (sizes) => (typeof leaf === "number" ? leaf : sizes.get(leaf)!) };
  }
  const [x, y, n] = [expression(dice, depth - 1), expression(dice, dice.between(0, depth - 1)), dice.between(1, 6)];
  switch (dice.between(0, 3)) {
    case 0:
      return { dim: dims.add(x.dim, y.dim), at: (sizes) => x.at(sizes) + y.at(sizes) };
    case 1:
      return { dim: dims.sub(x.dim, y.dim), at: (sizes) => x.at(sizes) - y.at(sizes) };
    case 2:
      return { dim: dims.mul(x.dim, y.dim), at: (sizes) => x.at(sizes) * y.at(sizes) + 0 };
    default:
      return { dim: dims.floorDiv(x.dim, n), at: (sizes) => Math.floor(x.at(sizes) / n) };
  }
}

test("symbolic arithmetic agrees with arithmetic on numbers", () => {
  const dice = new Dice(1);
  for (const _ of upTo(400)) {
    const [x, y] = [expression(dice, 4), expression(dice, 2)];
    const sizes = new Map(["a", "b", "c"].map((name) => [name, dice.between(0, 12)]));
    expect(dims.evaluate(x.dim, sizes)).toBe(x.at(sizes));
    if (dims.atMost(y.dim, x.dim)) expect(y.at(sizes)).toBeLessThanOrEqual(x.at(sizes));
    if (y.dim !== 0) expect(dims.divideExactly(dims.mul(x.dim, y.dim), y.dim)).toEqual(x.dim);
  }
});

test("equal expressions have one form", () => {
  expect(dims.sub(dims.add("n", 3), "n")).toBe(3);
  expect(dims.floorDiv(dims.add(dims.mul("n", 2), 1), 2)).toBe("n");
  expect(dims.equal(dims.floorDiv(dims.floorDiv("n", 2), 3), dims.floorDiv("n", 6))).toBe(true);
  expect(dims.format(dims.mul(dims.add("a", "b"), dims.sub("a", "b")))).toBe("a*a - b*b");
  expect(dims.format(dims.add(dims.floorDiv(dims.sub("h", 1), 2), 1))).toBe("floor((h + 1) / 2)");
});

test("a symbol's name cannot pass for an expression", () => {
  expect(dims.equal(dims.add("a + b", 1), dims.add(dims.add("a", "b"), 1))).toBe(false);
  expect(dims.equal(dims.add("a + -b", 1), dims.add("a - b", 1))).toBe(false);
});

test("atMost and divideExactly claim only what holds for every size", () => {
  expect(dims.atMost(dims.floorDiv("n", 2), "n")).toBe(true);
  expect(dims.atMost(1, "n")).toBe(false);
  expect(dims.divideExactly(dims.add("n", 1), "n")).toBeUndefined();
  expect(dims.divideExactly(7, 2)).toBeUndefined();
});

test("a product of many sums is refused before it grows", () => {
  expect(() => dims.product(upTo(40).map((n) => dims.add(`s${n}`, 1)))).toThrow(ShapeError);
});

test("a shape counts its elements unless it is dynamic", () => {
  expect(shape([2, 3])).toEqual({ dims: [2, 3], dtype: "f32", rank: 2, numElements: 6 });
  expect(shape(["batch", 3], "i64").numElements).toBeUndefined();
  expect(formatShape(shape(["batch", 3], "i64"))).toBe("i64[batch, 3]");
  for (const bad of [[-1], [1.5], [Number.NaN], [""], [2 ** 30, 2 ** 30]]) expect(() => shape(bad)).toThrow(ShapeError);
});

test("bindSymbols learns sizes, and names the input that does not fit", () => {
  const declared = [
    { name: "twice", shape: shape([dims.mul("n", 2)]) },
    { name: "x", shape: shape(["n", 4]) },
    { name: "y", shape: shape(["n"]) },
  ];
  const bind = (...shapes: number[][]) =>
    bindSymbols(
      declared,
      shapes.map((sizes) => ({ dtype: "f32", shape: sizes })),
    );
  expect(bind([6], [3, 4], [3])).toEqual(new Map([["n", 3]]));
  expect(() => bind([6], [3, 4], [5])).toThrow('the symbol n is 3 in "x" but 5 in "y"');
  expect(() => bind([6], [3, 5], [3])).toThrow('"x" must be f32[n, 4], got f32[3, 5]');
  expect(() => bind([7], [3, 4], [3])).toThrow('"twice" must be f32[2*n], got f32[7]');
});
