import type { Builder } from "../builder/builder.ts";
import type { Dim } from "../types/dims.ts";
import { range, repeat, type Shape, shape } from "../types/shape.ts";
import type { Inputs, Operand } from "./definition.ts";
import type { Op } from "./op.ts";
import type { BatchRule, BatchSite } from "./transform-rules.ts";

// The parts that batching rules are made of. The batch is always the first axis.

/** The shape with a new first axis. */
export function stackedShape(x: Shape, size: Dim): Shape {
  return shape([size, ...x.dims], x.dtype);
}

/** The shape without its first axis. */
export function slicedShape(x: Shape): Shape {
  return shape(x.dims.slice(1), x.dtype);
}

export function moveAxis<V extends Operand>(g: Builder<V>, x: V, from: number, to: number): V {
  return from === to ? x : g.transpose(x, range(0, x.shape.rank).toSpliced(from, 1).toSpliced(to, 0, from));
}

/** `x` with the batch, along which it is repeated if it has none. */
export function withBatch<V extends Operand>(g: Builder<V>, x: V, isBatched: boolean, size: Dim): V {
  return isBatched ? x : g.expand(x, [size, ...x.shape.dims]);
}

export function allBatched(g: Builder<Operand>, { inputs, isBatched, size }: BatchSite): Inputs<Operand> {
  return inputs.map((x, n) => withBatch(g, x, isBatched[n]!, size)) as readonly Operand[] as Inputs<Operand>;
}

/** A batched value with axes of size 1 after the batch, so that it broadcasts against one of this rank. */
export function raisedTo(g: Builder<Operand>, x: Operand, rank: number): Operand {
  const { dims } = x.shape;
  return dims.length === rank ? x : g.reshape(x, dims.toSpliced(1, 0, ...repeat(1, rank - dims.length)));
}

/** Where an axis goes once the batch is in front. One that counts from the end stays. */
export function nextAxis(axis: number): number {
  return axis < 0 ? axis : axis + 1;
}

/** For an op that takes the batch as one more axis of every input. `changes` gives the attributes that then differ. */
export function batchAlong<A>(changes: (op: A, size: Dim) => Partial<A>): BatchRule<A> {
  return (g, site, op) => g.opAll({ ...(op as Op), ...changes(op, site.size) }, allBatched(g, site));
}

/** For an op whose inputs broadcast together, and which treats all leading axes alike. */
export const batchBroadcasting: BatchRule = (g, { inputs, isBatched }, op) => {
  const rank = Math.max(...inputs.map((x, n) => x.shape.rank + (isBatched[n] ? 0 : 1)));
  return g.opAll(
    op as Op,
    inputs.map((x, n) => (isBatched[n] ? raisedTo(g, x, rank) : x)),
  );
};

/** For an op whose first input already starts with a batch axis, which the new batch joins. */
export const batchJoining: BatchRule = (g, { inputs: [x, ...others], isBatched }, op) => {
  if (isBatched.includes(true, 1)) return undefined;
  const y = g.op(op as Op, [g.flatten(x, 0, 1), ...others]);
  return g.reshape(y, [...x.shape.dims.slice(0, 2), ...y.shape.dims.slice(1)]);
};
