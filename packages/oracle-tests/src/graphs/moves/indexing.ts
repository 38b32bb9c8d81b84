import { type Dim, dims, extremes, isInteger, isSigned, type ScatterReduction, type Value } from "@rlx/ir";
import { wrapping } from "../data.ts";
import { isNumeric, type Move, type Moves, type Sketch } from "../sketch.ts";

/** Valid indices into an axis of `extent`, negative ones too: new data, or computed in the graph. */
function indices(g: Sketch, sizes: readonly Dim[], extent: Dim): Value {
  if (g.least(extent) > 0 && g.random.chance(0.3)) return g.rem(g.operand(sizes, "i32"), g.dimension(extent));
  const dtype = g.random.chance(0.5) ? "i32" : g.dtype(isInteger);
  const wrap = wrapping(dtype);
  return g.fresh(sizes, dtype, (random, bound) => {
    // Indices from a narrow range collide, which shows the order of a scatter.
    const size = Math.min(
      dims.evaluate(extent, bound),
      Number(extremes(dtype)[1]),
      random.oneOf([3, Infinity, Infinity]),
    );
    return () => wrap(random.integer(isSigned(dtype) ? -size : 0, Math.max(size - 1, 0)));
  });
}

/** Points that address the axes of `x` from `first` on, with their coordinates on the last axis. */
function points(g: Sketch, x: Value, first: number): { places: Value; addressed: Dim[] } {
  const sizes = x.shape.dims;
  const end = g.random.integer(first + 1, sizes.length);
  const [batch, rest] = [sizes.slice(0, first), sizes.slice(end)];
  const layout = [...batch, ...g.sizes(g.random.integer(0, 2), [...batch, ...rest, end - first])];
  const coordinates = sizes.slice(first, end).map((extent) => g.cast(indices(g, layout, extent), "i32"));
  return { places: g.stack(coordinates, -1), addressed: [...layout, ...rest] };
}

/** Indices with the rank of `x`. On the other axes they may be shorter than it. */
function elementIndices(g: Sketch, x: Value, axis: number): Value {
  const sizes = x.shape.dims.map((size) => (g.least(size) > 1 && g.random.chance(0.15) ? dims.sub(size, 1) : size));
  return indices(g, sizes.with(axis, g.size(sizes.toSpliced(axis, 1))), x.shape.dims[axis]!);
}

function reductionFor(g: Sketch, { shape }: Value): ScatterReduction {
  return g.random.oneOf(
    isNumeric(shape.dtype) ? ["none", "none", "add", "add", "mul", "max", "min"] : ["none", "max", "min"],
  );
}

/** A run along an axis, which starts where the data says. */
function run(g: Sketch, x: Value): { axis: number; length: number; start: Value } {
  const axis = g.axis(x);
  const size = x.shape.dims[axis]!;
  const length = g.random.integer(Math.min(g.least(size), 1), g.least(size));
  const start = g.source([], "i32", (random, bound) => () => random.integer(0, dims.evaluate(size, bound) - length));
  return { axis, length, start };
}

const gather: Move = (g, x) => {
  const axis = g.axis(x);
  const sizes = g.sizes(g.random.integer(0, 2), x.shape.dims.toSpliced(axis, 1));
  return g.gather(x, indices(g, sizes, x.shape.dims[axis]!), axis);
};

const gatherElements: Move = (g, x) => {
  const axis = g.axis(x);
  return g.gatherElements(x, elementIndices(g, x, axis), axis);
};

const gatherNd: Move = (g, x) => {
  const batchDims = g.random.oneOf([0, g.axis(x)]);
  return g.gatherNd(x, points(g, x, batchDims).places, batchDims);
};

const scatterElements: Move = (g, x) => {
  const axis = g.axis(x);
  const places = elementIndices(g, x, axis);
  return g.scatterElements(x, places, g.operand(places.shape.dims, x.shape.dtype), axis, reductionFor(g, x));
};

const scatterNd: Move = (g, x) => {
  const data = x.shape.rank > 0 ? x : g.unsqueeze(x, 0);
  const { places, addressed } = points(g, data, 0);
  return g.scatterNd(data, places, g.operand(addressed, x.shape.dtype), reductionFor(g, x));
};

const scatter: Move = (g, x) => {
  const axis = g.axis(x);
  const extent = x.shape.dims[axis]!;
  return g.scatter(x, indices(g, g.random.chance(0.5) ? [extent] : x.shape.dims, extent), axis, reductionFor(g, x));
};

const updateSlice: Move = (g, x) => {
  const { axis, length, start } = run(g, x);
  return g.updateSlice(x, g.operand(x.shape.dims.with(axis, length), x.shape.dtype), axis, start);
};

const narrow: Move = (g, x) => {
  const { axis, length, start } = run(g, x);
  return g.narrow(x, axis, start, length);
};

const crossEntropy: Move = (g, x) => {
  const logits = g.swapAxes(g.floats(x), g.axis(x), -1);
  return g.crossEntropy(logits, indices(g, logits.shape.dims.slice(0, -1), logits.shape.dims.at(-1)!));
};

const oneHot: Move = (g, x) => {
  const depth = g.fixedSize(x.shape.dims);
  return g.oneHot(indices(g, x.shape.dims, depth), depth, g.dtype());
};

export const indexingMoves: Moves = {
  gather: [4, gather],
  gatherElements: [2, gatherElements],
  gatherNd: [1.5, gatherNd],
  scatterElements: [2.5, scatterElements],
  scatterNd: [2, scatterNd],
  scatter: [1, scatter],
  updateSlice: [1, updateSlice],
  narrow: [1, narrow],
  crossEntropy: [1, crossEntropy],
  oneHot: [0.5, oneHot],
};
