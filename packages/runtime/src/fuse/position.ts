import { type Dim, dims, sameDims } from "@rlx/ir";
import { type Axis, along, type Coordinate, divide, ORIGIN, scaleAndAdd, stepsOf } from "./coordinates.ts";

/**
 * The element of a tensor that each point of a kernel wants, as coordinates in any shape with as many elements.
 * A reshape therefore leaves a position as it is, and costs nothing until some op needs the tensor's own axes.
 */
export interface Position {
  readonly extents: readonly Dim[];
  readonly coordinates: readonly Coordinate[];
}

export const positionOn = (axes: readonly Axis[]): Position => ({
  extents: axes.map(({ extent }) => extent),
  coordinates: axes.map(along),
});

/** The row-major index. */
export function flatten({ extents, coordinates }: Position): Coordinate {
  return coordinates.reduce((flat, coordinate, i) => scaleAndAdd(flat, extents[i]!, coordinate), ORIGIN);
}

function unflatten(flat: Coordinate, extents: readonly Dim[]): Coordinate[] | undefined {
  const coordinates: Coordinate[] = [];
  let rest = flat;
  for (const extent of extents.slice(1).reverse()) {
    const parts = extent === 1 ? ([rest, ORIGIN] as const) : divide(rest, extent);
    if (!parts) return undefined;
    rest = parts[0];
    coordinates.unshift(parts[1]);
  }
  return [rest, ...coordinates];
}

/** A coordinate for each axis of the shape, if they are all affine. Only axes that differ are regrouped. */
export function align(position: Position, shape: readonly Dim[]): readonly Coordinate[] | undefined {
  const { extents, coordinates } = position;
  if (sameDims(extents, shape)) return coordinates;
  const aligned: Coordinate[] = [];
  let from = 0;
  while (aligned.length < shape.length) {
    const to = aligned.length;
    if (shape[to] === 1) {
      aligned.push(ORIGIN);
      continue;
    }
    let [fromEnd, toEnd] = [from, to + 1];
    let [have, want]: [Dim, Dim] = [1, shape[to]!];
    while (!dims.equal(have, want)) {
      const needsMore = toEnd === shape.length || dims.divideExactly(have, want) === undefined;
      if (needsMore && fromEnd < extents.length) have = dims.mul(have, extents[fromEnd++]!);
      else if (toEnd < shape.length) want = dims.mul(want, shape[toEnd++]!);
      else return undefined;
    }
    const group = flatten({ extents: extents.slice(from, fromEnd), coordinates: coordinates.slice(from, fromEnd) });
    const parts = unflatten(group, shape.slice(to, toEnd));
    if (!parts) return undefined;
    aligned.push(...parts);
    from = fromEnd;
  }
  return aligned;
}

/** The position in an operand that broadcasts, from the coordinates in the result. */
export function broadcastFrom(coordinates: readonly Coordinate[], shape: readonly Dim[]): Position {
  const own = coordinates.slice(coordinates.length - shape.length);
  return { extents: shape, coordinates: own.map((coordinate, i) => (shape[i] === 1 ? ORIGIN : coordinate)) };
}

/** The axes that move a position. */
export const axesUsedBy = (position: Position): Set<Axis> => new Set(stepsOf(flatten(position)).keys());

/** Whether the axes that move a position visit each element of the tensor exactly once. */
export function visitsEachOnce(position: Position): boolean {
  const flat = flatten(position);
  const steps = [...stepsOf(flat)];
  let covered: Dim = 1;
  while (steps.length > 0) {
    const next = steps.findIndex(([, step]) => dims.equal(step, covered));
    if (next < 0) return false;
    covered = dims.mul(covered, steps.splice(next, 1)[0]![0].extent);
  }
  return flat.offset === 0 && dims.equal(covered, dims.product(position.extents));
}
