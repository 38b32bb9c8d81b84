import { byteSize } from "@rlx/ir";
import type { Access, Kernel, Term } from "@rlx/runtime";
import { isExpensive } from "../elements/operations.ts";
import type { Target } from "../vector/target.ts";
import type { Step } from "./blueprint.ts";

/** Rough counts of cycles. They only have to rank the ways of running one kernel, and tell small work from large. */
const EXPENSIVE_OP = 10;
const CHEAP_OP = 0.4;
const DENSE_ACCESS = 1.5;
const SINGLE_LANE = 1.2;
const LOOP_START = 8;

export const lanesOf = (target: Target): number => target.vectorBytes / 4;

/** Whether a term takes many instructions: a transcendental function, a division or a gather. */
export const isHeavy = (term: Term | Step): boolean =>
  term.kind === "apply" ? isExpensive(term.op.kind) : term.kind === "load" && term.operands.length > 0;

/** The cycles of arithmetic for one vector of points. */
export function arithmeticCycles({ terms }: Kernel): number {
  let cycles = 0;
  for (const term of terms) {
    if (term.kind === "load" || term.kind === "literal") continue;
    cycles += (isHeavy(term) ? EXPENSIVE_OP : CHEAP_OP) * (byteSize(term.dtype) === 8 ? 2 : 1);
  }
  return cycles;
}

/** Whether each term changes along an axis. */
export function variesAlong({ terms }: Kernel, axis: number): boolean[] {
  const varies: boolean[] = [];
  for (const term of terms) {
    const strides = term.kind === "load" ? term.access.strides : term.kind === "coordinate" ? term.at.strides : [];
    varies.push(!!strides[axis] || term.operands.some((operand) => varies[operand]));
  }
  return varies;
}

/** The cycles for one vector of points that runs along an axis. */
export function vectorCycles(kernel: Kernel, axis: number, target: Target): number {
  const laneByLane = lanesOf(target) * SINGLE_LANE;
  const varies = variesAlong(kernel, axis);
  let cycles = arithmeticCycles(kernel);
  const accessCycles = ({ strides }: Access): number => {
    const stride = Math.abs(strides[axis] ?? 0);
    return stride > 1 ? laneByLane : stride * DENSE_ACCESS;
  };
  for (const { access } of kernel.stores) cycles += accessCycles(access);
  for (const term of kernel.terms) {
    if (term.kind !== "load") continue;
    const skipsEveryOther = term.access.strides[axis] === 2 && byteSize(term.dtype) === 4;
    cycles += skipsEveryOther ? 2 * DENSE_ACCESS : accessCycles(term.access);
    if (term.operands.some((index) => varies[index])) cycles += laneByLane;
  }
  return cycles;
}

/** The cycles for one point when vectors run along an axis. `perRun` is spent on each pass along it. */
export function pointCycles(kernel: Kernel, axis: number, target: Target, perRun = 0): number {
  const extent = Math.max(kernel.extents[axis] ?? 1, 1);
  const lanes = lanesOf(target);
  // Less than a vector needs masks, or goes lane by lane.
  const vectors = extent < lanes ? 2 : Math.ceil(extent / lanes);
  return (vectors * vectorCycles(kernel, axis, target) + LOOP_START + perRun) / extent;
}

/** The first of the options with the lowest cost. */
export function cheapest<T>(options: Iterable<T>, cost: (option: T) => number): T | undefined {
  let [best, lowest]: [T | undefined, number] = [undefined, Infinity];
  for (const option of options) {
    const own = cost(option);
    if (own < lowest) [best, lowest] = [option, own];
  }
  return best;
}
