import type { Builder } from "../builder/builder.ts";
import { ShapeError } from "../errors.ts";
import type { Operand } from "../ops/definition.ts";
import type { Op } from "../ops/op.ts";
import type { Program } from "../ops/transform-rules.ts";
import { formatShape, type Shape, sameShape } from "../types/shape.ts";
import type { Graph, Node, Value } from "./graph.ts";

/** How deep subgraphs may lie within each other. Whatever walks them may therefore recurse. */
export const MAX_NESTING = 64;

/** Whether the node is an input or a param. */
export function isDeclaration(node: Node): node is Node & { op: { kind: "input" | "param" } } {
  return node.op.kind === "input" || node.op.kind === "param";
}

/** The graph's inputs and params, in order. */
export function parametersOf(graph: Graph): Value[] {
  return graph.nodes.filter(isDeclaration).map((node) => node.results[0]!);
}

export function shapesOf(operands: readonly Operand[]): Shape[] {
  return operands.map((operand) => operand.shape);
}

/** Whether `value` is a `Graph`, for the code that `Graph` is itself built on. */
export function isGraph(value: unknown): value is Graph {
  return typeof (value as Graph | undefined)?.withSizes === "function";
}

/** The graphs among an op's attributes, by name. */
export function subgraphsOf(op: Op): [name: string, graph: Graph][] {
  const found: [string, Graph][] = [];
  for (const name in op) {
    const value: unknown = Reflect.get(op, name);
    if (isGraph(value)) found.push([name, value]);
  }
  return found;
}

/** Requires that two lists of shapes are equal. `role` finishes the sentence "... must be". */
export function requireSameShapes(actual: readonly Shape[], expected: readonly Shape[], role: string): void {
  if (actual.length === expected.length && actual.every((shape, n) => sameShape(shape, expected[n]!))) return;
  const [wanted, got] = [expected, actual].map((shapes) => `(${shapes.map(formatShape).join(", ")})`);
  throw new ShapeError(`${role} must be ${wanted}, got ${got}`);
}

/** The shapes that a subgraph gives for arguments of these shapes. */
export function resultsOfCall(graph: Graph, args: readonly Shape[], role: string): Shape[] {
  if (graph.nodes.some((node) => node.op.kind === "param")) {
    throw new ShapeError(`${role} must have no params; pass their values as inputs`);
  }
  if (graph.nesting >= MAX_NESTING) throw new ShapeError(`subgraphs may be nested at most ${MAX_NESTING} deep`);
  requireSameShapes(shapesOf(parametersOf(graph)), args, `the inputs of ${role}`);
  return shapesOf(graph.outputs);
}

/** The nodes that the outputs need, and every input and param. */
export function liveNodes({ nodes, outputs, valueCount }: Graph): Node[] {
  const needed = new Uint8Array(valueCount);
  for (const { id } of outputs) needed[id] = 1;
  const live = nodes.toReversed().filter((node) => {
    if (!isDeclaration(node) && !node.results.some(({ id }) => needed[id])) return false;
    for (const { id } of node.inputs) needed[id] = 1;
    return true;
  });
  return live.reverse();
}

/**
 * Builds what a graph computes, with `args` in place of its inputs and params, and returns the outputs. `build` may
 * replace how each node is copied.
 */
export function inline<V extends Operand>(
  g: Pick<Builder<V>, "opAll">,
  graph: Graph,
  args: readonly V[],
  build: (node: Node, inputs: V[]) => readonly V[] = (node, inputs) => g.opAll(node.op, inputs),
): V[] {
  const copies = new Array<V>(graph.valueCount);
  const copyOf = ({ id }: Value): V => copies[id]!;
  let next = 0;
  for (const node of liveNodes(graph)) {
    const results = isDeclaration(node) ? [args[next++]!] : build(node, node.inputs.map(copyOf));
    for (const [n, { id }] of node.results.entries()) copies[id] = results[n]!;
  }
  return graph.outputs.map(copyOf);
}

/** What the graph computes from its inputs and params, for a transform to run. */
export function programOf(graph: Graph): Program {
  return (g, inputs) => inline(g, graph, inputs);
}
