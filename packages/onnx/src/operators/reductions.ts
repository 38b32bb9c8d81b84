import { dims, extremes, isFloat, isSigned } from "@rlx/ir";
import type { Importer } from "../import/importer.ts";
import type { Term } from "../import/term.ts";
import { range } from "../lists.ts";
import * as a from "./attributes.ts";
import { axisOf, padAxis } from "./axes.ts";
import { throughFloat } from "./elementwise.ts";
import { type Operator, type Operators, operator, widening } from "./operator.ts";

type Reduce = (g: Importer, x: Term, axes: number[], keepDims: boolean) => Term;

function reduction(reduce: Reduce): Operator {
  return widening(1, { axes: a.numbers, keepdims: 1, noop_with_empty_axes: 0 }, (g, [x, axes], own) => {
    const listed = (axes && axes.shape.numElements !== 0 ? g.numbers(axes) : own.axes) ?? [];
    // With no axes to reduce, the steps around the reduction still apply: ReduceL1 is then Abs.
    const chosen = listed.length > 0 || own.noop_with_empty_axes ? listed : range(0, x.rank);
    return reduce(g, x, [...new Set(chosen.map((axis) => axisOf(axis, x.rank)))], own.keepdims !== 0);
  });
}

/** Of no elements, it is the value that any element would beat. */
function extreme(kind: "max" | "min"): Reduce {
  return (g, x, axes, keepDims) => {
    const worst = extremes(x.shape.dtype)[kind === "max" ? 0 : 1];
    if (axes.every((axis) => g.symbols.atMost(1, x.dims[axis]!))) return g[kind](x, axes, keepDims);
    return g.full(g.any(x, axes, keepDims).dims, worst, x.shape.dtype);
  };
}

const mean: Reduce = (g, x, axes, keepDims) => {
  const { dtype } = x.shape;
  if (isFloat(dtype)) return g.mean(x, axes, keepDims);
  // The IR's mean rounds integers down, and ONNX's toward zero.
  const wide = isSigned(dtype) ? "i64" : "u64";
  const count = g.dimension(dims.product(axes.map((axis) => x.dims[axis]!)), wide);
  return g.cast(g.div(g.sum(g.cast(x, wide), axes, keepDims), count), dtype);
};

function placeOfExtreme(kind: "argmax" | "argmin"): Operator {
  return operator(
    1,
    { axis: 0, keepdims: 1, select_last_index: 0 },
    (g, [x], { axis, keepdims, select_last_index }) => {
      if (!select_last_index) return g[kind](x, axis, keepdims !== 0);
      const fromEnd = g[kind](g.reverse(x, axis), axis, keepdims !== 0);
      return g.sub(g.dimension(dims.sub(x.dims.at(axis)!, 1), "i64"), fromEnd);
    },
  );
}

function cumulative(kind: "cumsum" | "cumprod", identity: number): Operator {
  return operator(2, { exclusive: 0, reverse: 0 }, (g, [x, given], { exclusive, reverse }) => {
    const axis = axisOf(g.number(given), x.rank);
    const ordered = reverse ? g.reverse(x, axis) : x;
    const shifted = exclusive ? g.narrow(padAxis(g, ordered, axis, 1, 0, identity), axis, 0, x.dims[axis]!) : ordered;
    const running = g[kind](shifted, axis);
    return reverse ? g.reverse(running, axis) : running;
  });
}

export const reductionOperators: Operators = {
  ReduceSum: reduction((g, x, axes, keepDims) => g.sum(x, axes, keepDims)),
  ReduceProd: reduction((g, x, axes, keepDims) => g.prod(x, axes, keepDims)),
  ReduceMax: reduction(extreme("max")),
  ReduceMin: reduction(extreme("min")),
  ReduceMean: reduction(mean),
  ReduceSumSquare: reduction((g, x, axes, keepDims) => g.sum(g.mul(x, x), axes, keepDims)),
  ReduceL1: reduction((g, x, axes, keepDims) => g.sum(g.abs(x), axes, keepDims)),
  ReduceL2: reduction((g, x, axes, keepDims) => throughFloat(g, x, (own) => g.norm(own, axes, keepDims))),
  ReduceLogSum: reduction((g, x, axes, keepDims) => throughFloat(g, x, (own) => g.log(g.sum(own, axes, keepDims)))),
  ReduceLogSumExp: reduction((g, x, axes, keepDims) => throughFloat(g, x, (own) => g.logsumexp(own, axes, keepDims))),
  ArgMax: placeOfExtreme("argmax"),
  ArgMin: placeOfExtreme("argmin"),
  CumSum: cumulative("cumsum", 0),
  CumProd: cumulative("cumprod", 1),
};
