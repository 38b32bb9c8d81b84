import type { Builder } from "../builder/builder.ts";
import { describe, ShapeError } from "../errors.ts";
import * as attribute from "../ops/attributes.ts";
import { exceeds, requireRank } from "../ops/checks.ts";
import type { Operand } from "../ops/definition.ts";
import { windowCount, windowSpan } from "../primitives/layout.ts";
import { type Dim, dims } from "../types/dims.ts";
import { formatShape, repeat, type Shape } from "../types/shape.ts";

// What convolution and pooling share: a window that slides over the spatial axes of `[batch, channels, ...spatial]`.

/** One number for every spatial axis, or one for each. */
export type PerAxis = number | readonly number[];

/** One amount for every side, or for each spatial axis an amount or a `[before, after]` pair. */
export type Padding = number | readonly (number | readonly [before: number, after: number])[];

/** How a window moves. Each list has an item for each spatial axis. */
export interface Sliding {
  strides: readonly number[];
  dilations: readonly number[];
  before: readonly number[];
  after: readonly number[];
}

export const slidingAttributes = {
  strides: attribute.listOf(attribute.positive),
  dilations: attribute.listOf(attribute.positive),
  before: attribute.listOf(attribute.natural),
  after: attribute.listOf(attribute.natural),
};

/** An option as a list with an item for each spatial axis. */
export function perAxis<T>(option: number | readonly T[], count: number, name: string): (T | number)[] {
  if (typeof option === "number") return repeat(option, count);
  if (Array.isArray(option) && option.length === count) return option.slice();
  throw new ShapeError(`${name} must be a number or a list of ${count}, got ${describe(option)}`);
}

/** The attributes that a user's options stand for. */
export function slidingFrom(count: number, stride: PerAxis, dilation: PerAxis, padding: Padding): Sliding {
  const pairs = perAxis(padding, count, "padding").map((amount) => perAxis(amount, 2, "the padding of an axis"));
  return {
    strides: perAxis(stride, count, "stride"),
    dilations: perAxis(dilation, count, "dilation"),
    before: pairs.map((pair) => pair[0]!),
    after: pairs.map((pair) => pair[1]!),
  };
}

/** Requires an input, and attributes, for a window with these sizes. */
export function requireSliding(x: Shape, sizes: readonly number[], op: Sliding): void {
  requireRank(x, sizes.length + 2);
  if (sizes.includes(0)) throw new ShapeError(`the window ${describe(sizes)} is empty`);
  for (const name of ["strides", "dilations", "before", "after"] as const) perAxis(op[name], sizes.length, name);
}

/** The number of places that the window takes along each spatial axis. */
export function positionCounts(x: Shape, sizes: readonly number[], op: Sliding): Dim[] {
  requireSliding(x, sizes, op);
  return sizes.map((size, n) => {
    const span = windowSpan(size, op.dilations[n]!);
    const padded = dims.add(x.dims[n + 2]!, op.before[n]! + op.after[n]!);
    if (exceeds(span, padded)) {
      const axis = `axis ${n + 2} of ${formatShape(x)}, which is ${padded} long with its padding`;
      throw new ShapeError(`a window that spans ${span} does not fit in ${axis}`);
    }
    return windowCount(padded, span, op.strides[n]!);
  });
}

/** Every window of `x`, as `[batch, channels, ...positions, ...sizes]`. It is a view, unless there is padding. */
export function patchesOf(
  g: Builder<Operand>,
  x: Operand,
  sizes: readonly number[],
  op: Sliding,
  fill: number | bigint,
): Operand {
  const needsPadding = [...op.before, ...op.after].some((amount) => amount > 0);
  const padded = needsPadding
    ? g.op({ kind: "pad", before: [0, 0, ...op.before], after: [0, 0, ...op.after] }, [x, g.like(x, fill)])
    : x;
  return sizes.reduce((patches, size, n) => g.windows(patches, n + 2, size, op.strides[n], op.dilations[n]), padded);
}

/** Applies an op for batches to an input that, as PyTorch allows, may lack the batch axis. */
export function batched<V extends Operand>(
  g: Pick<Builder<V>, "squeeze" | "unsqueeze">,
  x: V,
  count: number,
  apply: (batch: V) => V,
): V {
  return x.shape.rank === count + 1 ? g.squeeze(apply(g.unsqueeze(x, 0)), 0) : apply(x);
}
