import { type Dim, dims, type Value } from "@rlx/ir";
import type { Move, Moves, Sketch } from "../sketch.ts";

const HIGHEST_RANK = 6;

const factorsOf = (size: Dim): Dim[] =>
  [2, 3, 4, 5, 6, 8, 16, 32, "n", "m"].filter((factor) => dims.divideExactly(size, factor) !== undefined);

const transpose = (g: Sketch, x: Value): Value => g.transpose(x, g.random.shuffled(x.shape.dims.keys()));

function mergeAxes(g: Sketch, x: Value): Value {
  const [a, b] = [g.axis(x), g.axis(x)];
  return a === b ? g.flatten(x, Math.max(a - 1, 0), a) : g.flatten(x, Math.min(a, b), Math.max(a, b));
}

function splitAxis(g: Sketch, x: Value): Value {
  const axis = g.axis(x);
  const size = x.shape.dims[axis]!;
  const factors = factorsOf(size);
  const factor = factors.length > 0 ? g.random.oneOf(factors) : 1;
  return g.reshape(
    x,
    x.shape.dims.toSpliced(axis, 1, ...g.random.shuffled([factor, dims.divideExactly(size, factor)!])),
  );
}

/** Axes that do not line up with the old ones, as from `[6, 4]` to `[4, 6]`. */
const regroup = (g: Sketch, x: Value): Value => g.reshape(x, g.random.shuffled(splitAxis(g, x).shape.dims));

function slice(g: Sketch, x: Value): Value {
  const { random } = g;
  const chosen = g.axes(x);
  const runs = x.shape.dims.map((size, axis) => {
    if (!chosen.includes(axis)) return { start: 0, count: size, step: 1 };
    const step = random.oneOf([1, 1, 1, 2, 2, 3, 5, -1, -1, -2, -3]);
    const spare = Math.max(g.least(size) - 1, 0);
    const skipped = random.integer(0, random.oneOf([0, Math.min(spare, 2), spare >> 1]));
    const dropped = random.integer(0, random.oneOf([0, (spare - skipped) >> 1]));
    const count = dims.floorDiv(dims.add(size, Math.abs(step) - 1 - skipped - dropped), Math.abs(step));
    return { start: step > 0 ? skipped : dims.sub(size, 1 + skipped), count: random.chance(0.01) ? 0 : count, step };
  });
  return g.slice(
    x,
    runs.map(({ start }) => start),
    runs.map(({ count }) => count),
    runs.map(({ step }) => step),
  );
}

function expand(g: Sketch, x: Value): Value {
  const axis = g.random.integer(0, x.shape.rank);
  return g.expand(g.unsqueeze(x, axis), x.shape.dims.toSpliced(axis, 0, g.size(x.shape.dims)));
}

function windows(g: Sketch, x: Value): Value {
  const axis = g.axis(x);
  const size = g.random.integer(1, Math.min(Math.max(g.least(x.shape.dims[axis]!), 1), 4));
  return g.windows(x, axis, size, g.random.oneOf([1, 1, 2, 3]), g.random.oneOf([1, 1, 1, 2]));
}

const reverse = (g: Sketch, x: Value): Value => g.reverse(x, g.axes(x));

/** One view at random. */
export function view(g: Sketch, x: Value): Value {
  if (x.shape.rank === 0) return expand(g, x);
  if (x.shape.rank >= HIGHEST_RANK) return mergeAxes(g, x);
  const move = g.random.weighted([
    [5, transpose],
    [4, mergeAxes],
    [4, splitAxis],
    [2, regroup],
    [4, slice],
    [2, reverse],
    [1.5, expand],
    [1.5, windows],
  ]);
  return move(g, x);
}

const pad: Move = (g, x) => {
  const chosen = g.axes(x);
  const amount = (axis: number): Dim => {
    if (!chosen.includes(axis)) return 0;
    return g.random.chance(0.15) ? g.size(x.shape.dims.toSpliced(axis, 1)) : g.random.integer(0, 3);
  };
  const widths = x.shape.dims.map((_, axis) => [amount(axis), amount(axis)] as const);
  const fill = g.random.oneOf([0, 1, "value", "value", "reflect", "edge", "wrap"]);
  return g.pad(x, widths, fill === "value" ? g.operand([], x.shape.dtype) : fill);
};

const concat: Move = (g, x) => {
  const axis = g.axis(x);
  const { dims: sizes, dtype } = x.shape;
  const others = Array.from({ length: g.random.integer(1, 3) }, () =>
    g.operand(g.random.chance(0.4) ? sizes : sizes.with(axis, g.size(sizes.toSpliced(axis, 1))), dtype),
  );
  return g.concat(g.random.shuffled([x, ...others]), axis);
};

export const viewMoves: Moves = {
  view: [10, view],
  viewChain: [8, (g, x) => Array.from({ length: g.random.integer(2, 5) }).reduce<Value>((y) => view(g, y), x)],
  splitHeads: [2, (g, x) => transpose(g, splitAxis(g, x))],
  mergeHeads: [2, (g, x) => mergeAxes(g, transpose(g, x))],
  select: [1.5, (g, x) => g.select(x, g.axis(x), g.random.oneOf([0, -1, 1]))],
  chunk: [1.5, (g, x) => g.chunk(x, g.random.integer(2, 3), g.axis(x))],
  tile: [1, (g, x) => g.tile(x, x.shape.dims.map(() => 1).with(g.axis(x), g.random.integer(2, 3)))],
  roll: [1, (g, x) => g.roll(x, g.random.integer(-5, 5), g.axis(x))],
  triangle: [1, (g, x) => g[g.random.oneOf(["tril", "triu"])](x, g.random.integer(-2, 2))],
  stack: [1, (g, x) => g.stack([x, g.operand(x.shape.dims, x.shape.dtype)], g.random.integer(0, x.shape.rank))],
  pad: [4, pad],
  concat: [4, concat],
};
