import { bindOp, Graph, type Node, type StoredTensor, type Value } from "@rlx/ir";

/** The data for one run of a graph. */
export interface Run {
  readonly sizes: ReadonlyMap<string, number>;
  /** For each input and param, by name. A param has the same tensor in every run. */
  readonly feeds: ReadonlyMap<string, StoredTensor>;
}

/** A graph, which is compiled once, and the runs to make of it. */
export interface Trial {
  readonly graph: Graph;
  readonly runs: readonly Run[];
}

export const nameOf = ({ op }: Node): string | undefined =>
  op.kind === "input" || op.kind === "param" ? op.name : undefined;

export interface Edit {
  readonly outputs?: readonly Value[];
  /** Numbers for the symbols. */
  readonly sizes?: ReadonlyMap<string, number>;
  /** One value gives way to an earlier one, or to a new input with this name. */
  readonly replace?: readonly [old: Value, by: Value | string];
}

/** An edited copy, without the nodes that no output needs. Inputs with symbols stay, because they bind them. */
export function rebuilt(graph: Graph, { outputs = graph.outputs, sizes, replace }: Edit = {}): Graph {
  const [old, by] = replace ?? [];
  const operandsOf = ({ inputs, results }: Node): readonly Value[] => {
    if (results[0] !== old) return inputs;
    return typeof by === "object" ? [by] : [];
  };
  const needed = new Set(outputs);
  const live = graph.nodes.toReversed().filter((node) => {
    const binds = !sizes && nameOf(node) !== undefined && node.results[0]!.shape.numElements === undefined;
    if (!binds && !node.results.some((result) => needed.has(result))) return false;
    for (const operand of operandsOf(node)) needed.add(operand);
    return true;
  });

  const copy = new Graph(graph.name);
  const copies = new Map<Value, Value>();
  for (const node of live.reverse()) {
    const operands = operandsOf(node).map((operand) => copies.get(operand)!);
    let results: readonly Value[];
    if (!old || node.results[0] !== old) results = copy.opAll(sizes ? bindOp(node.op, sizes) : node.op, operands);
    else results = typeof by === "string" ? [copy.input(by, old.shape)] : operands;
    for (const [i, result] of results.entries()) copies.set(node.results[i]!, result);
  }
  copy.setOutputs(outputs.map((output) => copies.get(output)!));
  return copy;
}
