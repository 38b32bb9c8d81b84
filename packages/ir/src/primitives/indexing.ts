import { type Elements, readScalar, writeScalar } from "../data/scalar.ts";
import { allocate, copyOf, type StoredTensor } from "../data/tensor.ts";
import { DTypeError, ShapeError } from "../errors.ts";
import * as attribute from "../ops/attributes.ts";
import {
  broadcast,
  exceeds,
  requireDims,
  requireDomain,
  requireRank,
  requireSameDType,
  requireSortedAxes,
} from "../ops/checks.ts";
import type { Primitives } from "../ops/definition.ts";
import { broadcastTo, forEachOffset, sizesOf, stridesOf } from "../reference/layout.ts";
import { type Dim, dims } from "../types/dims.ts";
import { formatShape, type Shape, shape } from "../types/shape.ts";
import { batchGather, batchScatter, scatterDerivative, transposeGather, transposeScatter } from "./indexing-rules.ts";
import { combiner } from "./reductions.ts";

/** How a scatter combines an update with what is already there. With `"none"`, the last write wins. */
export type ScatterReduction = "none" | "add" | "mul" | "max" | "min";

/**
 * The primitives whose addresses depend on data. They take one i32 index tensor for each of the sorted `axes`. Each has
 * the data's rank, and they broadcast together. Indices are clamped into range, so that no graph can reach outside
 * a buffer; `bounded` is what turns a bad index into a fault.
 */
export interface IndexingOps {
  /** Inputs `data, ...indices`. `result[p] = data[q]`, where `q` is `p` with the indices at `p` on the listed axes. */
  gatherAlong: { axes: readonly number[] };
  /** Inputs `data, updates, ...indices`. The mirror image, applied in the row-major order of the updates. */
  scatterAlong: { axes: readonly number[]; reduction: ScatterReduction };
}

export const scatterReduction = attribute.oneOf<ScatterReduction>("none", "add", "mul", "max", "min");

/** Requires updates that can be combined with the data. */
export function requireCombinable(data: Shape, updates: Shape, reduction: ScatterReduction): void {
  requireSameDType(data, updates);
  if (reduction === "add" || reduction === "mul") requireDomain(data, "number");
}

/** Requires that there is something to pick on each indexed axis, unless nothing is picked. */
export function requireIndexable(data: Shape, axes: readonly number[], picked: readonly Dim[]): void {
  const empty = axes.find((axis) => data.dims[axis] === 0);
  if (empty !== undefined && picked.every((size) => exceeds(size, 0))) {
    throw new ShapeError(`every index is out of range, because axis ${empty} of ${formatShape(data)} is empty`);
  }
}

function pickedDims(data: Shape, indices: readonly Shape[], axes: readonly number[]): Dim[] {
  if (axes.length === 0) throw new ShapeError("at least one axis must be indexed");
  requireSortedAxes(axes, data);
  for (const index of indices) {
    if (index.dtype !== "i32") throw new DTypeError(`indices must be i32, got ${formatShape(index)}`);
    requireRank(index, data.rank, "indices");
  }
  const joint = indices.reduce(broadcast);
  const picked = joint.dims.map((size, axis) => {
    if (axes.includes(axis)) return size;
    if (size === 1 || dims.equal(size, data.dims[axis]!)) return data.dims[axis]!;
    throw new ShapeError(`the indices ${formatShape(joint)} and the data ${formatShape(data)} differ on axis ${axis}`);
  });
  requireIndexable(data, axes, picked);
  return picked;
}

/** Visits the picked elements in row-major order, with each one's offset in the data and its place in that order. */
function forEachPicked(
  data: StoredTensor,
  indices: readonly StoredTensor[],
  axes: readonly number[],
  sizes: readonly number[],
  visit: (offset: number, place: number) => void,
): void {
  const strides = stridesOf(data.shape);
  const lookups = axes.map((axis, n) => ({
    index: broadcastTo(indices[n]!, sizes).storage as Int32Array,
    last: data.shape[axis]! - 1,
    stride: strides[axis]!,
  }));
  const unlistedStrides = strides.map((stride, axis) => (axes.includes(axis) ? 0 : stride));
  forEachOffset({ sizes, strides: unlistedStrides }, (unlistedOffset, place) => {
    let offset = unlistedOffset;
    for (const { index, last, stride } of lookups) offset += Math.min(Math.max(index[place]!, 0), last) * stride;
    visit(offset, place);
  });
}

const REDUCTIONS = { add: "sum", mul: "prod", max: "max", min: "min" } as const;

export const indexingOps: Primitives<IndexingOps> = {
  gatherAlong: {
    attributes: { axes: attribute.listOf(attribute.natural) },
    arity: ({ axes }) => 1 + axes.length,
    infer: ([data, ...indices], { axes }) => shape(pickedDims(data, indices, axes), data.dtype),
    evaluate: ([data, ...indices], { axes }, result) => {
      const picked = allocate(data.dtype, sizesOf(result));
      const target: Elements = picked.storage;
      forEachPicked(data, indices, axes, picked.shape, (offset, place) => {
        target[place] = data.storage[offset]!;
      });
      return picked;
    },
    derivative: "linear",
    transpose: transposeGather,
    batch: batchGather,
  },

  scatterAlong: {
    attributes: { axes: attribute.listOf(attribute.natural), reduction: scatterReduction },
    arity: ({ axes }) => 2 + axes.length,
    infer: ([data, updates, ...indices], { axes, reduction }) => {
      requireCombinable(data, updates, reduction);
      requireDims(updates, pickedDims(data, indices, axes), "the updates");
      return data;
    },
    evaluate: ([data, updates, ...indices], { axes, reduction }) => {
      const result = copyOf(data);
      const { dtype, storage } = result;
      const combine = reduction === "none" ? undefined : combiner(REDUCTIONS[reduction], dtype).combine;
      forEachPicked(data, indices, axes, updates.shape, (offset, place) => {
        const update = readScalar(updates.storage, dtype, place);
        writeScalar(storage, dtype, offset, combine ? combine(readScalar(storage, dtype, offset), update) : update);
      });
      return result;
    },
    derivative: scatterDerivative,
    transpose: transposeScatter,
    batch: batchScatter,
  },
};
