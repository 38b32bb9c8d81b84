import type { Builder } from "../builder/builder.ts";
import { allocate, copyOf } from "../data/tensor.ts";
import { ShapeError } from "../errors.ts";
import * as attribute from "../ops/attributes.ts";
import { batchAlong, nextAxis, raisedTo, withBatch } from "../ops/batching.ts";
import {
  exceeds,
  requireBroadcastsTo,
  requirePerAxis,
  requireRank,
  requireSameDType,
  resolveAxes,
  resolveAxis,
} from "../ops/checks.ts";
import type { Operand, Primitives } from "../ops/definition.ts";
import { unless } from "../ops/derivatives.ts";
import { broadcastTo, offsetOf, permute, readView, sizesOf, stridesOf, writeBlock } from "../reference/layout.ts";
import { type Dim, dims } from "../types/dims.ts";
import { formatDims, formatShape, repeat, type Shape, sameDims, shape } from "../types/shape.ts";
import { transposeSlice, transposeWindows } from "./layout-transposes.ts";

/** The primitives that move elements without changing them. */
export interface LayoutOps {
  reshape: { dims: readonly Dim[] };
  /** Axis `i` of the result is axis `permutation[i]` of the input. */
  transpose: { permutation: readonly number[] };
  /** Broadcasts to `dims`. */
  expand: { dims: readonly Dim[] };
  /** `result[i] = x[starts + i * steps]`. A step may be negative. */
  slice: { starts: readonly Dim[]; steps: readonly number[]; dims: readonly Dim[] };
  /** `axis` comes to count sliding windows, and a new last axis runs inside each. */
  windows: { axis: number; size: number; stride: number; dilation: number };
  /** Surrounds the first input with the second, which has rank 0. */
  pad: { before: readonly Dim[]; after: readonly Dim[] };
  concat: { axis: number };
}

/** The distance that a window covers, from its first element to its last. */
export function windowSpan(size: number, dilation: number): number {
  return (size - 1) * dilation + 1;
}

/** How many windows fit along `length`. */
export function windowCount(length: Dim, span: number, stride: number): Dim {
  return dims.add(dims.floorDiv(dims.sub(length, span), stride), 1);
}

/** `x` with these amounts added to the ends of each axis. */
export function paddedShape(x: Shape, before: readonly Dim[], after: readonly Dim[]): Shape {
  requirePerAxis(before, x, "before");
  requirePerAxis(after, x, "after");
  const sizes = x.dims.map((size, axis) => dims.add(size, dims.add(before[axis]!, after[axis]!)));
  return shape(sizes, x.dtype);
}

function requireSliceInside(x: Shape, axis: number, first: Dim, step: number, count: Dim): void {
  if (step === 0) throw new ShapeError(`the step on axis ${axis} of ${formatShape(x)} must not be zero`);
  if (!exceeds(count, 0)) return;
  const last = dims.add(first, dims.mul(dims.sub(count, 1), step));
  if ([first, last].some((index) => exceeds(0, index) || dims.atMost(x.dims[axis]!, index))) {
    const span = `${dims.format(first)} to ${dims.format(last)}`;
    throw new ShapeError(`the indices ${span} are out of range for axis ${axis} of ${formatShape(x)}`);
  }
}

/** Where the result of a pad holds its input. */
function isInside(g: Builder<Operand>, sizes: readonly Dim[], { before, after }: LayoutOps["pad"]): Operand {
  return g.op({ kind: "pad", before, after }, [g.full(sizes, true, "bool"), g.constant(false)]);
}

export const layoutOps: Primitives<LayoutOps> = {
  reshape: {
    attributes: { dims: attribute.sizes },
    arity: 1,
    infer: ([x], op) => {
      const result = shape(op.dims, x.dtype);
      const [before, after] = [dims.product(x.dims), dims.product(op.dims)];
      if (!dims.equal(before, after)) {
        throw new ShapeError(
          `${formatShape(x)} has ${dims.format(before)} elements, but ${formatDims(op.dims)} has ${dims.format(after)}`,
        );
      }
      return result;
    },
    evaluate: ([x], _, result) => ({ ...x, shape: sizesOf(result) }),
    derivative: "linear",
    transpose: (g, cotangent, [x]) => [() => g.reshape(cotangent, x.shape.dims)],
    batch: batchAlong((op, size) => ({ dims: [size, ...op.dims] })),
  },

  transpose: {
    attributes: { permutation: attribute.listOf(attribute.natural) },
    arity: 1,
    infer: ([x], { permutation }) => {
      requirePerAxis(permutation, x, "the permutation");
      resolveAxes(permutation, x);
      const sizes = permutation.map((axis) => x.dims[axis]!);
      return shape(sizes, x.dtype);
    },
    evaluate: ([x], { permutation }) => permute(x, permutation),
    derivative: "linear",
    transpose: (g, cotangent, _, { permutation }) => [
      () =>
        g.transpose(
          cotangent,
          permutation.map((_, axis) => permutation.indexOf(axis)),
        ),
    ],
    batch: batchAlong(({ permutation }) => ({ permutation: [0, ...permutation.map(nextAxis)] })),
  },

  expand: {
    attributes: { dims: attribute.sizes },
    arity: 1,
    infer: ([x], op) => {
      requireBroadcastsTo(x, op.dims);
      return shape(op.dims, x.dtype);
    },
    evaluate: ([x], _, result) => broadcastTo(x, sizesOf(result)),
    derivative: "linear",
    transpose: (_, cotangent) => [() => cotangent],
    batch: (g, { inputs: [x], size }, op) => g.expand(raisedTo(g, x, op.dims.length + 1), [size, ...op.dims]),
  },

  slice: {
    attributes: {
      starts: attribute.listOf(attribute.dim),
      steps: attribute.listOf(attribute.integer),
      dims: attribute.sizes,
    },
    arity: 1,
    infer: ([x], op) => {
      for (const name of ["starts", "steps", "dims"] as const) requirePerAxis(op[name], x, name);
      for (const [axis, count] of op.dims.entries()) {
        requireSliceInside(x, axis, op.starts[axis]!, op.steps[axis]!, count);
      }
      return shape(op.dims, x.dtype);
    },
    evaluate: ([x], { starts, steps }, result) => {
      const strides = stridesOf(x.shape);
      return readView(x, {
        sizes: sizesOf(result),
        strides: strides.map((stride, axis) => stride * steps[axis]!),
        offset: offsetOf(starts as readonly number[], strides),
      });
    },
    derivative: "linear",
    transpose: (g, cotangent, [x], op) => [() => transposeSlice(g, cotangent, x.shape, op)],
    batch: batchAlong((op, size) => ({ starts: [0, ...op.starts], steps: [1, ...op.steps], dims: [size, ...op.dims] })),
  },

  windows: {
    attributes: {
      axis: attribute.natural,
      size: attribute.positive,
      stride: attribute.positive,
      dilation: attribute.positive,
    },
    arity: 1,
    infer: ([x], { axis, size, stride, dilation }) => {
      const length = x.dims[resolveAxis(axis, x)]!;
      const span = windowSpan(size, dilation);
      if (exceeds(span, length)) {
        throw new ShapeError(`a window that spans ${span} does not fit in axis ${axis} of ${formatShape(x)}`);
      }
      return shape([...x.dims.with(axis, windowCount(length, span, stride)), size], x.dtype);
    },
    evaluate: ([x], { axis, stride, dilation }, result) => {
      const strides = stridesOf(x.shape);
      const step = strides[axis]!;
      return readView(x, { sizes: sizesOf(result), strides: [...strides.with(axis, step * stride), step * dilation] });
    },
    derivative: "linear",
    transpose: (g, cotangent, [x], op) => [() => transposeWindows(g, cotangent, x.shape, op)],
    batch: batchAlong(({ axis }) => ({ axis: axis + 1 })),
  },

  pad: {
    attributes: { before: attribute.sizes, after: attribute.sizes },
    arity: 2,
    infer: ([x, fill], { before, after }) => {
      requireRank(fill, 0, "the fill value");
      requireSameDType(x, fill);
      return paddedShape(x, before, after);
    },
    evaluate: ([x, fill], { before }, result) => {
      const padded = copyOf(broadcastTo(fill, sizesOf(result)));
      writeBlock(padded, before as readonly number[], x);
      return padded;
    },
    derivative: "linear",
    transpose: (g, cotangent, [x], op) => [
      () => g.slice(cotangent, op.before, x.shape.dims),
      () => unless(g, isInside(g, x.shape.dims, op), cotangent),
    ],
    batch: (g, { inputs: [x, fill], isBatched, size }, { before, after }) => {
      const whole = withBatch(g, x, isBatched[0], size);
      const op = { kind: "pad", before: [0, ...before], after: [0, ...after] } as const;
      if (!isBatched[1]) return g.op(op, [whole, fill]);
      const padded = g.op(op, [whole, g.like(x, 0)]);
      return g.where(isInside(g, whole.shape.dims.with(0, 1), op), padded, raisedTo(g, fill, padded.shape.rank));
    },
  },

  concat: {
    attributes: { axis: attribute.natural },
    arity: { atLeast: 1 },
    infer: (parts, { axis }) => {
      const [first] = parts;
      resolveAxis(axis, first);
      let total: Dim = 0;
      for (const part of parts) {
        requireSameDType(first, part);
        if (part.rank !== first.rank || !sameDims(part.dims.with(axis, 0), first.dims.with(axis, 0))) {
          const pair = `${formatShape(first)} and ${formatShape(part)}`;
          throw new ShapeError(`${pair} must have the same dims apart from axis ${axis}`);
        }
        total = dims.add(total, part.dims[axis]!);
      }
      return shape(first.dims.with(axis, total), first.dtype);
    },
    evaluate: (parts, { axis }, result) => {
      const joined = allocate(result.dtype, sizesOf(result));
      const corner = repeat(0, result.rank);
      for (const part of parts) {
        writeBlock(joined, corner, part);
        corner[axis]! += part.shape[axis]!;
      }
      return joined;
    },
    derivative: "linear",
    transpose: (g, cotangent, parts, { axis }) => {
      const lengths = parts.map((part) => part.shape.dims[axis]!);
      return g.split(cotangent, lengths, axis).map((piece) => () => piece);
    },
    batch: batchAlong(({ axis }) => ({ axis: axis + 1 })),
  },
};
