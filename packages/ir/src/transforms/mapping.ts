import type { Builder } from "../builder/builder.ts";
import { asOp, ShapeError } from "../errors.ts";
import { moveAxis, withBatch } from "../ops/batching.ts";
import { resolveAxis } from "../ops/checks.ts";
import type { Operand } from "../ops/definition.ts";
import type { Program } from "../ops/transform-rules.ts";
import { type Dim, dims } from "../types/dims.ts";
import { formatShape } from "../types/shape.ts";
import { buildVmap } from "./programs.ts";

/** The axis along which a value is batched, or null if every member of the batch shares it. */
export type BatchAxis = number | null;

/** Inputs with their batch axes moved to the front. */
export interface Batch<V> {
  readonly inputs: readonly V[];
  readonly isBatched: readonly boolean[];
  readonly size: Dim;
}

/** Finds the batch in the inputs. All that have one must agree on its size. */
export function batchOf<V extends Operand>(
  caller: string,
  g: Builder<V>,
  values: readonly V[],
  axes: readonly BatchAxis[],
): Batch<V> {
  return asOp(caller, () => {
    const isBatched = axes.map((axis) => axis !== null);
    const inputs = values.map((x, n) => (isBatched[n] ? moveAxis(g, x, resolveAxis(axes[n]!, x.shape), 0) : x));
    const first = isBatched.indexOf(true);
    if (first < 0) throw new ShapeError("at least one tensor must have an axis to map over");
    const size = inputs[first]!.shape.dims[0]!;
    const odd = inputs.findIndex((x, n) => isBatched[n] && !dims.equal(x.shape.dims[0]!, size));
    if (odd >= 0) {
      const [a, b] = [first, odd].map((n) => `axis ${axes[n]} of ${formatShape(values[n]!.shape)}`);
      throw new ShapeError(`the mapped axes must have one size, but ${a} and ${b} differ`);
    }
    return { inputs, isBatched, size };
  });
}

/** Builds a program for a whole batch, which goes to the given axis of each output. */
export function buildMapped<V extends Operand>(
  caller: string,
  g: Builder<V>,
  program: Program,
  { inputs, isBatched, size }: Batch<V>,
  outAxes: readonly BatchAxis[],
): V[] {
  const results = buildVmap(g, program, inputs, isBatched, size);
  return asOp(caller, () =>
    results.outputs.map((y, n) => {
      const axis = outAxes[n] as BatchAxis;
      if (axis !== null) {
        const whole = withBatch(g, y, results.isBatched[n]!, size);
        return moveAxis(g, whole, 0, resolveAxis(axis, whole.shape));
      }
      if (results.isBatched[n])
        throw new ShapeError(`result ${n} differs across the batch, so its axis cannot be null`);
      return y;
    }),
  );
}
