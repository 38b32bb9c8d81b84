import type { Builder } from "../builder/builder.ts";
import type { Sizes } from "../builder/core.ts";
import { describe, ShapeError } from "../errors.ts";
import * as attribute from "../ops/attributes.ts";
import { requireDomain, requireRankAtLeast } from "../ops/checks.ts";
import type { Composites, Operand } from "../ops/definition.ts";
import { requireIndexable } from "../primitives/indexing.ts";
import { type Dim, dims } from "../types/dims.ts";
import type { DType } from "../types/dtype.ts";
import { range, type Shape, shape } from "../types/shape.ts";
import { PoolingBuilder } from "./pooling.ts";
import { indicesAlong } from "./statistics.ts";

/** Resampling of the last axes to `sizes`, as PyTorch's `interpolate` does it. */
export interface ResizeOps {
  resizeNearest: { sizes: readonly Dim[] };
  resizeLinear: { sizes: readonly Dim[]; alignCorners: boolean };
}

/** How `resize` samples. */
export interface ResizeOptions {
  /** `"nearest"` unless told. */
  readonly mode?: "nearest" | "linear";
  /** For `"linear"`: lines up the centres of the outermost elements, rather than their outer edges. */
  readonly alignCorners?: boolean;
}

function resizedShape(x: Shape, sizes: readonly Dim[]): Shape {
  requireRankAtLeast(x, sizes.length);
  const kept = x.rank - sizes.length;
  const result = shape([...x.dims.slice(0, kept), ...sizes], x.dtype);
  requireIndexable(x, range(kept, x.rank), result.dims);
  return result;
}

/** Resizes one axis after another. The last goes first, since sampling it moves single elements rather than rows. */
function axisByAxis(
  x: Operand,
  sizes: readonly Dim[],
  resize: (x: Operand, axis: number, size: Dim) => Operand,
): Operand {
  return sizes.reduceRight((partial: Operand, size, n) => {
    const axis = x.shape.rank - sizes.length + n;
    return dims.equal(size, x.shape.dims[axis]!) ? partial : resize(partial, axis, size);
  }, x);
}

/** The result's indices along an axis, as floats. */
function targets(g: Builder<Operand>, x: Operand, axis: number, size: Dim, dtype: DType): Operand {
  return g.cast(indicesAlong(g, shape(x.shape.dims.with(axis, size)), axis), dtype);
}

/** The elements at float places, rounded down. A place past the end reads the last element. */
function sample(g: Builder<Operand>, x: Operand, axis: number, places: Operand): Operand {
  return g.op({ kind: "gatherAlong", axes: [axis] }, [
    x,
    g.minimum(g.cast(places, "i32"), g.dimension(dims.sub(x.shape.dims[axis]!, 1))),
  ]);
}

function nearestAlong(g: Builder<Operand>, x: Operand, axis: number, size: Dim): Operand {
  const length = x.shape.dims[axis]!;
  const factor = dims.divideExactly(size, length);
  if (factor !== undefined) {
    const repeated = g.expand(g.unsqueeze(x, axis + 1), x.shape.dims.toSpliced(axis + 1, 0, factor));
    return g.flatten(repeated, axis, axis + 1);
  }
  const scale = g.div(g.dimension(length, "f32"), g.dimension(size, "f32"));
  return sample(g, x, axis, g.mul(targets(g, x, axis, size, "f32"), scale));
}

function linearAlong(g: Builder<Operand>, x: Operand, axis: number, size: Dim, alignCorners: boolean): Operand {
  const { dtype } = x.shape;
  const [one, half] = [g.like(x, 1), g.like(x, 0.5)];
  const [from, to] = [g.dimension(x.shape.dims[axis]!, dtype), g.dimension(size, dtype)];
  const target = targets(g, x, axis, size, dtype);
  const source = alignCorners
    ? g.mul(target, g.div(g.sub(from, one), g.maximum(g.sub(to, one), one)))
    : g.relu(g.sub(g.mul(g.add(target, half), g.div(from, to)), half));
  const below = g.floor(source);
  const share = g.sub(source, below);
  return g.add(
    g.mul(sample(g, x, axis, below), g.sub(one, share)),
    g.mul(sample(g, x, axis, g.add(below, one)), share),
  );
}

export const resizeOps: Composites<ResizeOps> = {
  resizeNearest: {
    attributes: { sizes: attribute.sizes },
    arity: 1,
    infer: ([x], { sizes }) => resizedShape(x, sizes),
    decompose: (g, [x], { sizes }) =>
      axisByAxis(x, sizes, (partial, axis, size) => nearestAlong(g, partial, axis, size)),
  },
  resizeLinear: {
    attributes: { sizes: attribute.sizes, alignCorners: attribute.flag },
    arity: 1,
    widensHalves: true,
    infer: ([x], { sizes }) => resizedShape(requireDomain(x, "float"), sizes),
    decompose: (g, [x], { sizes, alignCorners }) =>
      axisByAxis(x, sizes, (partial, axis, size) => linearAlong(g, partial, axis, size, alignCorners)),
  },
};

export abstract class ResizeBuilder<V extends Operand> extends PoolingBuilder<V> {
  /** Resamples the last axes, one for each of `sizes`. */
  resize(x: V, sizes: Sizes<V>, { mode = "nearest", alignCorners = false }: ResizeOptions = {}): V {
    return this.named("resize", x, () => {
      const wanted = this.listFrom<Dim>(sizes);
      if (mode === "linear") return this.op({ kind: "resizeLinear", sizes: wanted, alignCorners }, [x]);
      if (mode === "nearest") return this.op({ kind: "resizeNearest", sizes: wanted }, [x]);
      throw new ShapeError(`the mode must be nearest or linear, got ${describe(mode)}`);
    });
  }
}
