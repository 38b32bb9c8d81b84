import {
  bindOp,
  dims,
  formatShape,
  type Graph,
  infer,
  isElementwise,
  type Op,
  opKey,
  type Shape,
  shape,
} from "@rlx/ir";
import type { LoweredGraph } from "./simplify/lowered.ts";
import { liveNodes } from "./simplify/simplify.ts";

/**
 * Returns a function that applies the shape rules which symbols put off, such as that a slice is in range. The user's
 * ops come first, for the clearer error. The lowered ones are what keeps the kernels within their buffers.
 */
export function sizeChecker(source: Graph, { values }: LoweredGraph): (sizes: ReadonlyMap<string, number>) => void {
  // A model repeats its layers, and a symbol only broadcasts where it does so at every size.
  const distinct = new Map<string, { op: Op; shapes: Shape[] }>();
  // A composite may take the peak of an axis that turns out empty, and a kernel then gives the identity.
  for (const { op, inputs } of [...liveNodes(source), ...values.filter(({ op }) => op.kind !== "reduce")]) {
    const shapes = inputs.map((input) => input.shape);
    if (!isElementwise(op)) distinct.set(`${opKey(op)} ${shapes.map(formatShape)}`, { op, shapes });
  }
  return (sizes) => {
    const bind = (symbolic: Shape): Shape =>
      shape(
        symbolic.dims.map((dim) => dims.evaluate(dim, sizes)),
        symbolic.dtype,
      );
    for (const { op, shapes } of distinct.values()) infer(bindOp(op, sizes), shapes.map(bind));
  };
}
