import { dims, isElementwise } from "@rlx/ir";
import type { Lowered } from "../simplify/lowered.ts";
import { type Axis, leavesOf } from "./coordinates.ts";
import type { Draft } from "./draft.ts";
import { axesUsedBy, visitsEachOnce } from "./position.ts";
import type { Traits } from "./traits.ts";
import type { Demand } from "./worksheet.ts";

/** Bounds the time to compile a kernel and the registers that it spills. A long chain becomes several kernels. */
const MOST_OPS = 300;

/** The axes along which a kernel's elementwise terms are evaluated. */
function loopsOf({ family, outer, inner }: Draft): Axis[] {
  return leavesOf(family === "contraction" ? outer : [...outer, ...inner]).filter(({ extent }) => extent !== 1);
}

/** Whether these are the kernel's inner axes. */
function spansRow(kernel: Draft, axes: readonly Axis[]): boolean {
  const inner = leavesOf(kernel.inner).filter(({ extent }) => extent !== 1);
  return kernel.family === "row" && inner.length === axes.length && inner.every((axis) => axes.includes(axis));
}

/**
 * Whether a kernel may compute a value that it demands, and, if it is `shared`, also store it for others. That is so
 * where no work would be repeated. A map that broadcasts a reduction back along the reduced axes becomes a row kernel.
 */
export function admit(value: Lowered, traits: Traits, { kernel, position }: Demand, shared: boolean): boolean {
  const { op } = value;
  if (kernel.origins.length >= MOST_OPS) return false;
  const loops = loopsOf(kernel);
  const used = axesUsedBy(position);
  const repeats = loops.filter((axis) => !used.has(axis));
  const whole = (shared || traits.endsEpilogue || traits.foldedCount !== undefined) && visitsEachOnce(position);

  if (op.kind === "matmul" || traits.endsEpilogue) {
    return kernel.family === "map" && repeats.length === 0 && visitsEachOnce(position);
  }
  if (whole && traits.foldedCount !== undefined) {
    if (kernel.family === "map" && repeats.length === 0) return true;
    // A total that many kernels use, such as a norm of all gradients, would make this one a single row.
    const isSharedTotal = shared && kernel.family === "map" && used.size === 0;
    if (!isSharedTotal && dims.equal(dims.product(repeats.map(({ extent }) => extent)), traits.foldedCount)) {
      if (kernel.family === "map") {
        kernel.family = "row";
        kernel.outer = loops.filter((axis) => used.has(axis));
        kernel.inner = repeats;
      }
      if (spansRow(kernel, repeats)) return true;
    }
  }
  if (!isElementwise(op) && op.kind !== "gatherAlong") return false;
  if (shared) return whole && kernel.family !== "scatter" && (repeats.length === 0 || spansRow(kernel, repeats));
  // A value that only the outer loops move is computed once, before the inner ones.
  return loops.slice(loops.length - repeats.length).every((axis) => !used.has(axis));
}
