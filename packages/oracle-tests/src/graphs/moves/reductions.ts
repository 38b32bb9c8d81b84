import { isFloat, isInteger, type Value } from "@rlx/ir";
import { isNumeric, type Move, type Moves, type Sketch } from "../sketch.ts";
import { maps } from "./elementwise.ts";

/** Factors whose long products neither vanish nor overflow. */
function factors(g: Sketch, x: Value, count: number): Value {
  const y = g.as(x, isNumeric);
  if (isInteger(y.shape.dtype)) return g.or(y, g.like(y, 1));
  return count <= 6 ? y : g.add(g.mul(g.clamp(y, -2, 2), g.like(y, Math.min(0.25, 8 / count))), g.like(y, 1));
}

function reduce(g: Sketch, x: Value, axes: readonly number[], keepDims: boolean): Value {
  const kind = g.random.weighted([
    [8, "sum"],
    [3, "max"],
    [2, "min"],
    [3, "mean"],
    [1.5, "prod"],
    [2, "statistic"],
    [1, "truth"],
  ]);
  if (kind === "max" || kind === "min") return g[kind](x, axes, keepDims);
  if (kind === "truth") return g[g.random.oneOf(["any", "all"])](g.steadied(x), axes, keepDims);
  if (kind === "statistic") return g[g.random.oneOf(["var", "std", "norm", "logsumexp"])](g.floats(x), axes, keepDims);
  const extents = axes.map((axis) => x.shape.dims[axis]!);
  if (kind === "prod") return g.prod(factors(g, x, g.most(...extents)), axes, keepDims);
  // The mean of no integers is a fault.
  return g[kind](g.as(x, kind === "mean" && g.least(...extents) === 0 ? isFloat : isNumeric), axes, keepDims);
}

/** Passes over the same rows, each of which folds a reduction back in. Some of what lies between is kept too. */
function passes(g: Sketch, x: Value): Value[] {
  const { random } = g;
  const kept: Value[] = [];
  let axes = g.axes(x);
  let y = g.as(x, isNumeric);
  for (let pass = random.integer(1, 3); pass > 0; pass--) {
    const total = g.cast(maps(g, reduce(g, maps(g, y, 1), axes, true), 1), y.shape.dtype);
    y = g[random.oneOf(["sub", "sub", "add", "mul", "maximum"])](y, total);
    kept.push(...[total, y].filter(() => random.chance(0.2)));
    if (random.chance(0.2)) axes = g.axes(y);
  }
  return [...kept, random.chance(0.3) ? reduce(g, y, axes, random.chance(0.5)) : y];
}

/** Two reductions of the same rows, side by side. */
const siblings: Move = (g, x) => {
  const [axes, keepDims] = [g.axes(x), g.random.chance(0.5)];
  const a = g.as(reduce(g, x, axes, keepDims), isNumeric);
  const b = reduce(g, g.operand(x.shape.dims, x.shape.dtype), axes, keepDims);
  return g.add(a, g.cast(b, a.shape.dtype));
};

/** The total goes back along other axes than it came from, so it must not join the rows that it is added to. */
const crossed: Move = (g, x) => {
  const y = g.as(x, isNumeric);
  const order = g.random.shuffled(y.shape.dims.keys());
  const total = g.sum(y, g.axes(y), true);
  const moved = g.random.chance(0.5) ? g.reverse(total, g.axes(total)) : total;
  return g.sub(g.transpose(g.random.chance(0.5) ? y : g.reverse(y, g.axes(y)), order), g.transpose(moved, order));
};

const normalise: Move = (g, x) => {
  const y = g.floats(x);
  const weight = () => (g.random.chance(0.6) ? g.operand(y.shape.dims.slice(-1), y.shape.dtype) : undefined);
  const kind = g.random.oneOf(["softmax", "softmax", "logSoftmax", "layerNorm", "rmsNorm"]);
  if (kind === "layerNorm") return g.layerNorm(y, weight(), weight(), 0.01);
  return kind === "rmsNorm" ? g.rmsNorm(y, weight(), 0.01) : g[kind](y, g.axis(y));
};

const scan: Move = (g, x) => {
  const axis = g.axis(x);
  if (g.random.chance(0.7)) return g.cumsum(g.as(x, isNumeric), axis);
  return g.cumprod(factors(g, x, g.most(x.shape.dims[axis]!)), axis);
};

const order: Move = (g, x) => {
  const [y, axis, flag] = [g.steadied(x), g.axis(x), g.random.chance(0.5)];
  const kind = g.random.oneOf(["sort", "argsort", "topk", "argmax", "argmin"]);
  if (kind !== "topk") return g[kind](y, axis, flag);
  const length = g.least(y.shape.dims[axis]!);
  const { values, indices } = g.topk(y, g.random.integer(0, g.random.oneOf([Math.min(length, 9), length])), axis, flag);
  return [indices, values];
};

export const reductionMoves: Moves = {
  reduce: [10, (g, x) => reduce(g, x, g.axes(x), g.random.chance(0.5))],
  reduceAll: [1, (g, x) => reduce(g, x, [...x.shape.dims.keys()], false)],
  passes: [7, passes],
  siblings: [2, siblings],
  crossed: [1.5, crossed],
  normalise: [4, normalise],
  scan: [3, scan],
  order: [4, order],
};
