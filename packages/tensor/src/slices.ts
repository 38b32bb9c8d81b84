import { type Dim, describe, dims, formatShape, type Shape, ShapeError } from "@rlx/ir";
import { lazy } from "./lazy/builder.ts";
import type { LazyNode } from "./lazy/node.ts";

/** What to take of one axis: everything (`null`), an index, which drops the axis, or NumPy's `start:end:step`. */
export type SliceSpec = null | number | readonly [start?: number | null, end?: number | null, step?: number | null];

interface Run {
  readonly start: Dim;
  readonly step: number;
  readonly length: Dim;
}

export function slice(x: LazyNode, specs: readonly SliceSpec[]): LazyNode {
  const { shape } = x;
  if (specs.length > shape.rank) throw new ShapeError(`${specs.length} specs are too many for ${formatShape(shape)}`);
  const runs = shape.dims.map((_, axis) => resolveSpec(shape, axis, specs[axis] ?? []));
  const lengths = runs.map((run) => run.length);
  const sliced = lazy.slice(
    x,
    runs.map((run) => run.start),
    lengths,
    runs.map((run) => run.step),
  );
  const kept = lengths.filter((_, axis) => typeof specs[axis] !== "number");
  return kept.length === shape.rank ? sliced : lazy.reshape(sliced, kept);
}

function resolveSpec(shape: Shape, axis: number, spec: NonNullable<SliceSpec>): Run {
  const size = shape.dims[axis]!;
  const fromFront = (index: Dim): Dim => (typeof index === "number" && index < 0 ? dims.add(size, index) : index);
  if (typeof spec === "number") {
    if (!Number.isSafeInteger(spec) || (typeof size === "number" && (spec < -size || spec >= size))) {
      throw new ShapeError(`index ${spec} is out of range for axis ${axis} of ${formatShape(shape)}`);
    }
    return { start: fromFront(spec), step: 1, length: 1 };
  }

  const isBound = (bound: unknown): boolean => bound === null || bound === undefined || Number.isSafeInteger(bound);
  if (!Array.isArray(spec) || spec.length > 3 || !spec.every(isBound)) {
    throw new ShapeError(`a spec is null, an index or [start, end, step] in whole numbers, got ${describe(spec)}`);
  }
  const step = spec[2] ?? 1;
  if (step === 0) throw new ShapeError("the step must not be zero");

  const [first, last] = step > 0 ? [0, size] : [-1, dims.sub(size, 1)];
  // Where a symbol leaves it open whether a bound lies on the axis, the run checks that it does.
  const clamp = (bound: Dim): Dim => (dims.atMost(bound, first) ? first : dims.atMost(last, bound) ? last : bound);
  const start = clamp(fromFront(spec[0] ?? (step > 0 ? 0 : -1)));
  const end = spec[1] === null || spec[1] === undefined ? (step > 0 ? last : first) : clamp(fromFront(spec[1]));
  const span = step > 0 ? dims.sub(end, start) : dims.sub(start, end);
  if (dims.atMost(span, 0)) return { start: 0, step: 1, length: 0 };
  return { start, step, length: dims.floorDiv(dims.add(span, Math.abs(step) - 1), Math.abs(step)) };
}
