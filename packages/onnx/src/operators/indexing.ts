import type { Importer } from "../import/importer.ts";
import type { Term } from "../import/term.ts";
import * as a from "./attributes.ts";
import { along, axisOf, requireRank } from "./axes.ts";
import { type Operators, operator } from "./operator.ts";

const reduction = a.oneOf("none", "add", "mul", "max", "min");

/** The i64 indices of an axis of `x`, shaped to broadcast against it. */
export const placesOf = (g: Importer, x: Term, axis: number): Term =>
  along(g, g.cast(g.iota(x.dims[axis]!), "i64"), axis, x.rank);

function gather(g: Importer, x: Term, indices: Term, axis: number): Term {
  const size = x.dims[axis]!;
  if (indices.recipe.kind === "data" && indices.shape.numElements === 1) {
    const index = g.number(indices);
    // One known index is a view. One out of range is left to be a fault.
    if (g.symbols.atMost(index < 0 ? -index : index + 1, size)) {
      return g.reshape(g.narrow(x, axis, index, 1), x.dims.toSpliced(axis, 1, ...indices.dims));
    }
  }
  return g.gather(x, indices, axis);
}

const scatterElements = operator(3, { axis: 0, reduction }, (g, [x, indices, updates], own) =>
  g.scatterElements(x, indices, g.conform(updates, indices.dims), own.axis, own.reduction),
);

export const indexingOperators: Operators = {
  Gather: operator(2, { axis: 0 }, (g, [x, indices], { axis }) => gather(g, x, indices, axisOf(axis, x.rank))),
  GatherElements: operator(2, { axis: 0 }, (g, [x, indices], { axis }) => g.gatherElements(x, indices, axis)),
  GatherND: operator(2, { batch_dims: 0 }, (g, [x, indices], { batch_dims: count }) =>
    g.gatherNd(x, g.conform(indices, [...x.dims.slice(0, count), ...indices.dims.slice(count)]), count),
  ),
  Scatter: scatterElements,
  ScatterElements: scatterElements,
  ScatterND: operator(3, { reduction }, (g, [x, indices, updates], own) => {
    const addressed = [...indices.dims.slice(0, -1), ...x.dims.slice(g.symbols.fixed(indices.dims.at(-1) ?? 0))];
    return g.scatterNd(x, indices, g.conform(updates, addressed), own.reduction);
  }),
  TensorScatter: operator(2, { axis: -2, mode: a.oneOf("linear", "circular") }, (g, [cache, update, starts], own) => {
    const axis = axisOf(own.axis, cache.rank);
    const offsets = placesOf(g, update, axis);
    const places = starts ? g.add(offsets, along(g, starts, 0, cache.rank)) : offsets;
    const wrapped = own.mode === "circular" ? g.mod(places, g.dimension(cache.dims[axis]!, "i64")) : places;
    const updates = g.conform(update, cache.dims.with(axis, update.dims[axis]!));
    return g.scatterElements(cache, g.expand(wrapped, updates.dims), updates, axis);
  }),
  OneHot: operator(3, { axis: -1 }, (g, [given, count, values], own) => {
    const depth = g.size(count);
    const axis = axisOf(own.axis, given.rank + 1);
    const indices = g.unsqueeze(g.cast(given, "i64"), axis);
    const isFromEnd = g.lt(indices, g.like(indices, 0));
    const chosen = g.where(isFromEnd, g.add(indices, g.dimension(depth, "i64")), indices);
    const classes = along(g, g.cast(g.iota(depth), "i64"), axis, indices.rank);
    return g.where(g.eq(chosen, classes), g.select(values, 0, 1), g.select(values, 0, 0));
  }),
  Trilu: operator(1, { upper: 1 }, (g, [x, k], { upper }) => {
    if (!k || k.recipe.kind === "data") {
      const diagonal = k ? g.symbols.fixed(g.size(k)) : 0;
      return upper ? g.triu(x, diagonal) : g.tril(x, diagonal);
    }
    const diagonals = g.sub(placesOf(g, x, x.rank - 1), placesOf(g, x, axisOf(-2, x.rank)));
    const limit = g.reshape(k, []);
    return g.where(upper ? g.le(limit, diagonals) : g.le(diagonals, limit), x, g.like(x, 0));
  }),
  ReverseSequence: operator(2, { batch_axis: 1, time_axis: 0 }, (g, [x, lengths], own) => {
    requireRank(lengths, [1], "sequence_lens");
    const [batch, time] = [axisOf(own.batch_axis, x.rank), axisOf(own.time_axis, x.rank)];
    const steps = placesOf(g, x, time);
    const ends = along(g, g.conform(lengths, [x.dims[batch]]), batch, x.rank);
    const sources = g.where(g.lt(steps, ends), g.sub(g.sub(ends, steps), g.like(ends, 1)), steps);
    return g.gatherElements(x, g.expand(sources, x.dims), time);
  }),
  TopK: operator(1, { axis: -1, largest: 1, sorted: a.ignored, k: a.number }, (g, [x, k], own) => {
    const { values, indices } = g.topk(x, k ? g.size(k) : (own.k ?? -1), own.axis, own.largest !== 0);
    return [values, indices];
  }),
};
