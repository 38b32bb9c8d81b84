import { type Dim, dims } from "@rlx/ir";

/** A loop of a kernel that is being built. A reshape may later split it in two. */
export class Axis {
  private static made = 0;
  readonly id: number = Axis.made++;
  readonly extent: Dim;
  readonly splittable: boolean;
  private parts: readonly [outer: Axis, inner: Axis] | undefined;

  constructor(extent: Dim, splittable = true) {
    this.extent = extent;
    this.splittable = splittable;
  }

  split(outerExtent: Dim, innerExtent: Dim): void {
    this.parts = [new Axis(outerExtent), new Axis(innerExtent)];
  }

  /** The axes that it has become, each with the steps along this one that a step along it makes. */
  leaves(scale: Dim = 1): [Axis, Dim][] {
    if (!this.parts) return [[this, scale]];
    const [outer, inner] = this.parts;
    return [...outer.leaves(dims.mul(scale, inner.extent)), ...inner.leaves(scale)];
  }
}

export const leavesOf = (axes: readonly Axis[]): Axis[] => axes.flatMap((axis) => axis.leaves().map(([leaf]) => leaf));

/** An index into a tensor: an offset plus multiples of a kernel's axes. */
export interface Coordinate {
  readonly offset: Dim;
  readonly terms: readonly (readonly [Axis, Dim])[];
}

export const fixed = (offset: Dim): Coordinate => ({ offset, terms: [] });
export const ORIGIN: Coordinate = fixed(0);

export const along = (axis: Axis): Coordinate => (axis.extent === 1 ? ORIGIN : { offset: 0, terms: [[axis, 1]] });

/** `a * scale + b` */
export function scaleAndAdd(a: Coordinate, scale: Dim, b: Coordinate): Coordinate {
  return {
    offset: dims.add(dims.mul(a.offset, scale), b.offset),
    terms: [...a.terms.map(([axis, step]) => [axis, dims.mul(step, scale)] as const), ...b.terms],
  };
}

/** The step that each unsplit axis makes, leaving out those that make none. */
export function stepsOf({ terms }: Coordinate): Map<Axis, Dim> {
  const steps = new Map<Axis, Dim>();
  for (const [axis, scale] of terms) {
    for (const [leaf, step] of axis.leaves(scale)) {
      const total = dims.add(steps.get(leaf) ?? 0, step);
      if (total === 0 || leaf.extent === 1) steps.delete(leaf);
      else steps.set(leaf, total);
    }
  }
  return steps;
}

/** Equal for coordinates that are equal at every point. */
export function coordinateKey(coordinate: Coordinate): string {
  const terms = [...stepsOf(coordinate)].sort(([a], [b]) => a.id - b.id);
  return JSON.stringify([coordinate.offset, terms.map(([axis, step]) => [axis.id, step])]);
}

/** Splits an axis whose steps run past `divisor`, so that its outer part moves in whole multiples of it. */
function splitAtMultiples(axis: Axis, step: Dim, divisor: Dim): void {
  const inner = dims.divideExactly(divisor, dims.atMost(0, step) ? step : dims.sub(0, step));
  if (!axis.splittable || inner === undefined || inner === 1 || dims.atMost(axis.extent, inner)) return;
  const outer = dims.divideExactly(axis.extent, inner);
  if (outer !== undefined) axis.split(outer, inner);
}

function staysBelow({ offset, terms }: Coordinate, limit: Dim): boolean {
  let [lowest, highest] = [offset, offset];
  for (const [axis, step] of terms) {
    const reach = dims.mul(step, dims.sub(axis.extent, 1));
    if (dims.atMost(0, step)) highest = dims.add(highest, reach);
    else if (dims.atMost(step, 0)) lowest = dims.add(lowest, reach);
    else return false;
  }
  return dims.atMost(0, lowest) && dims.atMost(highest, dims.sub(limit, 1));
}

/** The quotient and the remainder, if both are affine once axes are split. */
export function divide(coordinate: Coordinate, divisor: Dim): [Coordinate, Coordinate] | undefined {
  for (const [axis, step] of stepsOf(coordinate)) splitAtMultiples(axis, step, divisor);
  const { offset } = coordinate;
  const wholes =
    typeof offset === "number" && typeof divisor === "number"
      ? Math.floor(offset / divisor)
      : (dims.divideExactly(offset, divisor) ?? 0);
  const quotient = { offset: wholes, terms: [] as [Axis, Dim][] };
  const remainder = { offset: dims.sub(offset, dims.mul(wholes, divisor)), terms: [] as [Axis, Dim][] };
  for (const [axis, step] of stepsOf(coordinate)) {
    const multiple = dims.divideExactly(step, divisor);
    if (multiple === undefined) remainder.terms.push([axis, step]);
    else quotient.terms.push([axis, multiple]);
  }
  return staysBelow(remainder, divisor) ? [quotient, remainder] : undefined;
}
