import type { Builder } from "../builder/builder.ts";
import { moveAxis } from "../ops/batching.ts";
import type { Operand } from "../ops/definition.ts";
import { padAxis } from "../ops/derivatives.ts";
import type { Contribution } from "../ops/transform-rules.ts";
import { type Dim, dims } from "../types/dims.ts";
import type { Shape } from "../types/shape.ts";
import type { LayoutOps } from "./layout.ts";

/** `x` with `step - 1` zeros after each element of an axis. */
export function dilate(g: Builder<Operand>, x: Operand, axis: number, step: number): Operand {
  if (step === 1) return x;
  return g.flatten(padAxis(g, g.unsqueeze(x, axis + 1), axis + 1, 0, step - 1), axis, axis + 1);
}

/** `x` after `start` zeros, cut or padded to `length`. Where symbols leave that open, it is at most `excess` too long. */
export function fitAxis(g: Builder<Operand>, x: Operand, axis: number, start: Dim, length: Dim, excess = 0): Operand {
  const missing = dims.sub(length, dims.add(start, x.shape.dims[axis]!));
  const after = typeof missing === "number" ? Math.max(missing, 0) : dims.add(missing, excess);
  const padded = padAxis(g, x, axis, start, after);
  return dims.equal(padded.shape.dims[axis]!, length) ? padded : g.narrow(padded, axis, 0, length);
}

/** Puts a slice's cotangent back in its place among zeros. The last plain axis is left as a block. */
export function transposeSlice(
  g: Builder<Operand>,
  cotangent: Operand,
  x: Shape,
  op: LayoutOps["slice"],
): Contribution {
  let block = cotangent;
  let open: { axis: number; start: Dim } | undefined;
  for (const [axis, count] of op.dims.entries()) {
    const step = count === 1 ? 1 : op.steps[axis]!;
    const start = dims.add(op.starts[axis]!, step < 0 ? dims.mul(dims.sub(count, 1), step) : 0);
    const stride = Math.abs(step);
    if (step < 0) block = g.reverse(block, axis);
    if (stride > 1) block = fitAxis(g, dilate(g, block, axis, stride), axis, start, x.dims[axis]!, stride - 1);
    else if (!dims.equal(count, x.dims[axis]!)) {
      if (open) block = fitAxis(g, block, open.axis, open.start, x.dims[open.axis]!);
      open = { axis, start };
    }
  }
  return open ? { block, ...open } : block;
}

/**
 * Adds each window's cotangent where the window lay. A window is cut into `taps` pieces of one stride, and piece `t`
 * of window `i` belongs at stride `i + t`. Reading padded rows at a length shorter by one shifts row `t` by just that.
 */
export function transposeWindows(
  g: Builder<Operand>,
  cotangent: Operand,
  x: Shape,
  { axis, size, stride, dilation }: LayoutOps["windows"],
): Operand {
  const taps = Math.ceil(((size - 1) * dilation + 1) / stride);
  const inside = axis + 1;
  const spaced = dilate(g, moveAxis(g, cotangent, x.rank, inside), inside, dilation);
  let strides = fitAxis(g, spaced, inside, 0, taps * stride);
  if (taps > 1) {
    const sizes = (...middle: Dim[]): Dim[] => x.dims.toSpliced(axis, 1, ...middle, stride);
    const count = cotangent.shape.dims[axis]!;
    const reach = dims.add(count, taps - 1);
    const rows = padAxis(g, g.swapAxes(g.reshape(strides, sizes(count, taps)), axis, inside), inside, 0, taps);
    const shifted = g.narrow(g.flatten(rows, axis, inside), axis, 0, dims.mul(reach, taps));
    strides = g.sum(g.reshape(shifted, sizes(taps, reach)), axis);
  }
  return fitAxis(g, g.flatten(strides, axis, inside), axis, 0, x.dims[axis]!, stride - 1);
}
