import { type AxisChoice, axesOf, type Kernel } from "@rlx/runtime";

/** Stands in where a schedule needs an axis and the kernel has none. */
export const UNIT_AXIS: AxisChoice = { from: -1, extent: 1 };

/** A kernel's axes, with at least one inner axis. */
export function outerAndInner(kernel: Kernel): { outer: AxisChoice[]; inner: AxisChoice[] } {
  const outer = axesOf(kernel);
  const inner = outer.splice(kernel.outerRank);
  return { outer, inner: inner.length > 0 ? inner : [UNIT_AXIS] };
}

/** The axes with one of them at the end, if it is among them. */
export function movedLast(axes: readonly AxisChoice[], last: AxisChoice | undefined): AxisChoice[] {
  return [...axes.filter((axis) => axis !== last), ...axes.filter((axis) => axis === last)];
}
