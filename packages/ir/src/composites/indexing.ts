import type { Builder } from "../builder/builder.ts";
import { type Axis, isOperand, shapeOf } from "../builder/core.ts";
import { resolveStart } from "../builder/shapes.ts";
import { ShapeError } from "../errors.ts";
import * as attribute from "../ops/attributes.ts";
import { nextAxis, withBatch } from "../ops/batching.ts";
import {
  exceeds,
  fixedSize,
  requireDims,
  requireDomain,
  requireRank,
  requireRankAtLeast,
  requireSameDType,
  resolveAxis,
} from "../ops/checks.ts";
import type { Composites, Operand } from "../ops/definition.ts";
import { zeros } from "../ops/derivatives.ts";
import {
  requireCombinable,
  requireIndexable,
  type ScatterReduction,
  scatterReduction,
} from "../primitives/indexing.ts";
import { leadingShape } from "../primitives/reductions.ts";
import { type Dim, dims } from "../types/dims.ts";
import type { DType } from "../types/dtype.ts";
import { formatShape, range, repeat, type Shape, sameDims, shape } from "../types/shape.ts";
import { OrderBuilder } from "./order.ts";
import { indicesAlong } from "./statistics.ts";

/** Reads and writes at places that data chooses. A negative index counts from the end, and one out of range is a fault. */
export interface IndexOps {
  /** Inputs `table, indices`. */
  gather: { axis: number };
  /** Inputs `data, indices`. */
  gatherElements: { axis: number };
  /** Inputs `data, indices`. */
  gatherNd: { batchDims: number };
  /** Inputs `data, indices, updates`. */
  scatterElements: { axis: number; reduction: ScatterReduction };
  /** Inputs `data, indices, updates`. */
  scatterNd: { reduction: ScatterReduction };
  oneHot: { depth: Dim; dtype: DType };
  /** Inputs `data, start`. A start that is known while building needs only a `slice`. */
  narrow: { axis: number; length: Dim };
  /** Inputs `data, update, start`. */
  updateSlice: { axis: number };
}

/** Indices into an axis of `size` as i32 in `[0, size)`, with a fault for any beyond `high` or before `-size`. */
export function checkedIndices(
  g: Builder<Operand>,
  indices: Operand,
  size: Dim,
  what: string,
  high = dims.sub(size, 1),
): Operand {
  const index = g.bounded(indices, dims.mul(size, -1), high, what);
  return g.where(g.lt(index, g.like(index, 0)), g.add(index, g.dimension(size)), index);
}

/** The indices of a run of `length` from `start` along an axis of `x`, shaped to broadcast against it. */
function runFrom(g: Builder<Operand>, x: Shape, axis: number, start: Operand, length: Dim, what: string): Operand {
  const latest = dims.sub(x.dims[axis]!, length);
  // The second check catches a negative start that is too near the end.
  const first = g.bounded(checkedIndices(g, start, x.dims[axis]!, what, latest), 0, latest, what);
  return g.add(indicesAlong(g, shape(x.dims.with(axis, length)), axis), first);
}

function requireIndices(indices: Shape): void {
  requireDomain(indices, "integer", "the indices");
}

function requireStart(start: Shape): void {
  requireRank(requireDomain(start, "integer", "the start"), 0, "the start");
}

/** The rule that `gatherElements` and `scatterElements` share. */
function requireElementIndices(data: Shape, indices: Shape, axis: number): void {
  requireIndices(indices);
  requireRank(indices, data.rank, `indices into ${formatShape(data)}`);
  const longer = indices.dims.findIndex((size, other) => other !== axis && exceeds(size, data.dims[other]!));
  if (longer >= 0) {
    throw new ShapeError(`the indices ${formatShape(indices)} are longer than ${formatShape(data)} on axis ${longer}`);
  }
  requireIndexable(data, [axis], indices.dims);
}

/** The axes of the data that the coordinates on the last axis of `indices` address. */
function coordinateAxes(data: Shape, indices: Shape, batchDims: number): number[] {
  requireIndices(indices);
  requireRankAtLeast(indices, batchDims + 1, "the indices");
  const count = fixedSize(indices, -1);
  if (count < 1 || batchDims + count > data.rank) {
    const available = `from 1 to ${data.rank - batchDims} coordinates into ${formatShape(data)}`;
    throw new ShapeError(`the last axis of the indices ${formatShape(indices)} must hold ${available}`);
  }
  if (!sameDims(indices.dims.slice(0, batchDims), data.dims.slice(0, batchDims))) {
    throw new ShapeError(`${formatShape(data)} and the indices ${formatShape(indices)} differ in their batch dims`);
  }
  return range(batchDims, batchDims + count);
}

/** The dims of what `gatherNd` reads and `scatterNd` writes. */
function addressedDims(data: Shape, indices: Shape, batchDims: number): Dim[] {
  const axes = coordinateAxes(data, indices, batchDims);
  const addressed = [...indices.dims.slice(0, -1), ...data.dims.slice(batchDims + axes.length)];
  requireIndexable(data, axes, addressed);
  return addressed;
}

/** One index tensor for each coordinate. The points lie along the first addressed axis, and later axes have size 1. */
function coordinates(
  g: Builder<Operand>,
  data: Shape,
  indices: Operand,
  axes: readonly number[],
  what: string,
): Operand[] {
  const batch = data.dims.slice(0, axes[0]);
  const points = dims.product(indices.shape.dims.slice(batch.length, -1));
  const layout = [...batch, points, ...repeat(1, data.rank - batch.length - 1)];
  return axes.map((axis, n) =>
    g.reshape(checkedIndices(g, g.narrow(indices, -1, n, 1), data.dims[axis]!, what), layout),
  );
}

export const indexOps: Composites<IndexOps> = {
  gather: {
    attributes: { axis: attribute.integer },
    arity: 2,
    infer: ([table, indices], op) => {
      const axis = resolveAxis(op.axis, table);
      requireIndices(indices);
      const taken = table.dims.toSpliced(axis, 1, ...indices.dims);
      requireIndexable(table, [axis], taken);
      return shape(taken, table.dtype);
    },
    decompose: (g, [table, indices], op) => {
      const axis = resolveAxis(op.axis, table.shape);
      const layout = repeat<Dim>(1, table.shape.rank).with(axis, dims.product(indices.shape.dims));
      const index = g.reshape(checkedIndices(g, indices, table.shape.dims[axis]!, "gather: index"), layout);
      const taken = g.op({ kind: "gatherAlong", axes: [axis] }, [table, index]);
      return g.reshape(taken, table.shape.dims.toSpliced(axis, 1, ...indices.shape.dims));
    },
  },

  gatherElements: {
    attributes: { axis: attribute.integer },
    arity: 2,
    infer: ([data, indices], { axis }) => {
      requireElementIndices(data, indices, resolveAxis(axis, data));
      return shape(indices.dims, data.dtype);
    },
    decompose: (g, [data, indices], op) => {
      const axis = resolveAxis(op.axis, data.shape);
      const size = data.shape.dims[axis]!;
      const reached = g.slice(data, repeat(0, data.shape.rank), indices.shape.dims.with(axis, size));
      return g.op({ kind: "gatherAlong", axes: [axis] }, [
        reached,
        checkedIndices(g, indices, size, "gatherElements: index"),
      ]);
    },
  },

  gatherNd: {
    attributes: { batchDims: attribute.natural },
    arity: 2,
    infer: ([data, indices], { batchDims }) => shape(addressedDims(data, indices, batchDims), data.dtype),
    decompose: (g, [data, indices], { batchDims }) => {
      const axes = coordinateAxes(data.shape, indices.shape, batchDims);
      const picked = g.op({ kind: "gatherAlong", axes }, [
        data,
        ...coordinates(g, data.shape, indices, axes, "gatherNd: index"),
      ]);
      return g.reshape(picked, addressedDims(data.shape, indices.shape, batchDims));
    },
  },

  scatterElements: {
    attributes: { axis: attribute.integer, reduction: scatterReduction },
    arity: 3,
    infer: ([data, indices, updates], { axis, reduction }) => {
      requireElementIndices(data, indices, resolveAxis(axis, data));
      requireCombinable(data, updates, reduction);
      requireDims(updates, indices.dims, "the updates");
      return data;
    },
    decompose: (g, [data, indices, updates], { reduction, ...op }) => {
      const axis = resolveAxis(op.axis, data.shape);
      const sizes = data.shape.dims;
      // An axis on which the indices are shorter than the data needs an index of its own.
      const axes = range(0, sizes.length).filter((n) => n === axis || !dims.equal(indices.shape.dims[n]!, sizes[n]!));
      const places = axes.map((n) =>
        checkedIndices(
          g,
          n === axis ? indices : indicesAlong(g, indices.shape, n),
          sizes[n]!,
          "scatterElements: index",
        ),
      );
      return g.op({ kind: "scatterAlong", axes, reduction }, [data, updates, ...places]);
    },
  },

  scatterNd: {
    attributes: { reduction: scatterReduction },
    arity: 3,
    infer: ([data, indices, updates], { reduction }) => {
      requireCombinable(data, updates, reduction);
      requireDims(updates, addressedDims(data, indices, 0), "the updates");
      return data;
    },
    decompose: (g, [data, indices, updates], { reduction }) => {
      const axes = coordinateAxes(data.shape, indices.shape, 0);
      const places = coordinates(g, data.shape, indices, axes, "scatterNd: index");
      const rows = g.reshape(updates, [
        ...places[0]!.shape.dims.slice(0, axes.length),
        ...data.shape.dims.slice(axes.length),
      ]);
      return g.op({ kind: "scatterAlong", axes, reduction }, [data, rows, ...places]);
    },
  },

  oneHot: {
    attributes: { depth: attribute.size, dtype: attribute.dtype },
    arity: 1,
    infer: ([indices], { depth, dtype }) => {
      requireIndices(indices);
      return shape([...indices.dims, depth], dtype);
    },
    decompose: (g, [indices], { depth, dtype }) =>
      g.cast(g.eq(g.unsqueeze(checkedIndices(g, indices, depth, "oneHot: index"), -1), g.iota(depth)), dtype),
  },

  narrow: {
    attributes: { axis: attribute.integer, length: attribute.size },
    arity: 2,
    infer: ([data, start], { axis, length }) => {
      requireStart(start);
      return leadingShape(data, axis, length, data.dtype);
    },
    decompose: (g, [data, start], { length, ...op }) => {
      const axis = resolveAxis(op.axis, data.shape);
      return g.op({ kind: "gatherAlong", axes: [axis] }, [
        data,
        runFrom(g, data.shape, axis, start, length, "narrow: start"),
      ]);
    },
  },

  updateSlice: {
    attributes: { axis: attribute.integer },
    arity: 3,
    infer: ([data, update, start], { axis }) => {
      requireStart(start);
      requireSameDType(data, update);
      requireRank(update, data.rank, `an update of ${formatShape(data)}`);
      requireDims(
        update,
        leadingShape(data, axis, update.dims[resolveAxis(axis, data)]!, data.dtype).dims,
        "the update",
      );
      return data;
    },
    decompose: (g, [data, update, start], op) => {
      const axis = resolveAxis(op.axis, data.shape);
      const run = runFrom(g, data.shape, axis, start, update.shape.dims[axis]!, "updateSlice: start");
      return g.op({ kind: "scatterAlong", axes: [axis], reduction: "none" }, [data, update, run]);
    },
    // Unlike a scatter's, this transpose knows that no index repeats.
    derivative: "linear",
    transpose: (g, cotangent, [, update, start], { axis }) => [
      () => g.updateSlice(cotangent, zeros(g, update.shape), axis, start),
      () => g.narrow(cotangent, axis, start, update.shape.dims.at(axis)!),
    ],
    batch: (g, { inputs: [data, update, start], isBatched, size }, { axis }) =>
      isBatched[2]
        ? undefined
        : g.updateSlice(
            withBatch(g, data, isBatched[0], size),
            withBatch(g, update, isBatched[1], size),
            nextAxis(axis),
            start,
          ),
  },
};

/** Indices may have any integer dtype. A negative one counts from the end, and one out of range is a fault. */
export abstract class IndexBuilder<V extends Operand> extends OrderBuilder<V> {
  /** NumPy's `take`: the indices' axes replace `axis`. */
  gather(table: V, indices: V, axis: Axis<V> = 0): V {
    return this.named("gather", table, () =>
      this.op({ kind: "gather", axis: this.axisOf(table, axis) }, [table, indices]),
    );
  }

  /** `gather`, with PyTorch's name and order of arguments. */
  indexSelect(x: V, axis: Axis<V>, indices: V): V {
    return this.named("indexSelect", x, () => this.gather(x, indices, axis));
  }

  /** ONNX's GatherElements: each index replaces its own coordinate on `axis`. The result has the indices' dims. */
  gatherElements(data: V, indices: V, axis: Axis<V> = 0): V {
    return this.named("gatherElements", data, () =>
      this.op({ kind: "gatherElements", axis: this.axisOf(data, axis) }, [data, indices]),
    );
  }

  /** ONNX's GatherND: the last axis of `indices` holds coordinates into the axes after the first `batchDims`. */
  gatherNd(data: V, indices: V, batchDims = 0): V {
    return this.op({ kind: "gatherNd", batchDims }, [data, indices]);
  }

  /** ONNX's ScatterElements: `data`, with `updates` written where `gatherElements` would read. */
  scatterElements(data: V, indices: V, updates: V, axis: Axis<V> = 0, reduction: ScatterReduction = "none"): V {
    return this.named("scatterElements", data, () =>
      this.op({ kind: "scatterElements", axis: this.axisOf(data, axis), reduction }, [data, indices, updates]),
    );
  }

  /** ONNX's ScatterND: `data`, with `updates` written where `gatherNd` would read. */
  scatterNd(data: V, indices: V, updates: V, reduction: ScatterReduction = "none"): V {
    return this.op({ kind: "scatterNd", reduction }, [data, indices, updates]);
  }

  /** Writes `values` into zeros of the same shape. The indices have that shape too, or are one vector for `axis`. */
  scatter(values: V, indices: V, axis: Axis<V> = 0, reduction: ScatterReduction = "none"): V {
    return this.named("scatter", values, () => {
      const { dims: sizes, dtype, rank } = values.shape;
      const along = this.axisOf(values, axis);
      const isVector = sameDims(shapeOf(indices).dims, [sizes[along]!]);
      const places = isVector
        ? this.expand(this.reshape(indices, repeat<Dim>(1, rank).with(along, sizes[along]!)), sizes)
        : indices;
      requireDims(places.shape, sizes, "the indices");
      return this.scatterElements(this.full(sizes, 0, dtype), places, values, along, reduction);
    });
  }

  /** Adds a last axis of `depth` that is 1 at each index and 0 elsewhere. */
  oneHot(indices: V, depth: Dim, dtype: DType = "f32"): V {
    return this.op({ kind: "oneHot", depth, dtype }, [indices]);
  }

  /** `x`, with `update` written along an axis from `start`, which may be a rank-0 integer value. */
  updateSlice(x: V, update: V, axis: Axis<V>, start: Dim | V): V {
    return this.named("updateSlice", x, () => {
      const along = this.axisOf(x, axis);
      const length = shapeOf(update).dims[along] ?? 0;
      const first = isOperand(start) ? start : this.dimension(resolveStart(x.shape, along, start, length));
      return this.op({ kind: "updateSlice", axis: along }, [x, update, first]);
    });
  }
}
