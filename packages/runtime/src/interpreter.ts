import {
  Builder,
  bindOp,
  DataError,
  decompose,
  evaluate,
  type Graph,
  infer,
  isPrimitive,
  liveNodes,
  type Op,
  type RlxError,
  type Shape,
  type StoredTensor,
} from "@rlx/ir";
import { isDeclared } from "./simplify/lowered.ts";

/** A value's data, or the fault that stands in its place. */
export interface Outcome {
  readonly shape: Shape;
  readonly tensor?: StoredTensor | undefined;
  readonly fault?: RlxError | undefined;
}

class Interpreter extends Builder<Outcome> {
  opAll(op: Op, inputs: readonly Outcome[]): Outcome[] {
    if (!isPrimitive(op)) return decompose(this, op, inputs);
    const shapes = infer(
      op,
      inputs.map(({ shape }) => shape),
    );
    const failWith = (fault: RlxError) => shapes.map((shape) => ({ shape, fault }));
    const inherited = inputs.find(({ fault }) => fault)?.fault;
    if (inherited) return failWith(inherited);
    try {
      const tensors = inputs.map(({ tensor }) => tensor!);
      return evaluate(op, tensors).map((tensor, i) => ({ shape: shapes[i]!, tensor }));
    } catch (error) {
      if (error instanceof DataError) return failWith(error);
      throw error;
    }
  }
}

/** Evaluates a graph as it is written, one node at a time. `args` are its inputs and params in their order. */
export function interpret(graph: Graph, sizes: ReadonlyMap<string, number>, args: readonly Outcome[]): Outcome[] {
  const nodes = liveNodes(graph);
  const lastUse = new Map(nodes.flatMap(({ inputs }, step) => inputs.map(({ id }) => [id, step])));
  for (const { id } of graph.outputs) lastUse.delete(id);

  const interpreter = new Interpreter();
  const outcomes = new Map<number, Outcome>();
  let nextArgument = 0;
  for (const [step, { op, inputs, results }] of nodes.entries()) {
    const operands = inputs.map(({ id }) => outcomes.get(id)!);
    const values = isDeclared(op) ? [args[nextArgument++]!] : interpreter.opAll(bindOp(op, sizes), operands);
    for (const [i, { id }] of results.entries()) outcomes.set(id, values[i]!);
    for (const { id } of inputs) if (lastUse.get(id) === step) outcomes.delete(id);
  }
  return graph.outputs.map(({ id }) => outcomes.get(id)!);
}
