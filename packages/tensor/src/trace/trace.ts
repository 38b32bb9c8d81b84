import { Graph, inline, type Op, parametersOf, subgraph, type Value } from "@rlx/ir";
import type { Device } from "@rlx/runtime";
import { sharedDevice } from "../devices.ts";
import { Adoption } from "../lazy/adoption.ts";
import { lazy } from "../lazy/builder.ts";
import { ancestry, clock, type LazyNode } from "../lazy/node.ts";
import { isArgument } from "../lazy/schedule.ts";
import { nodesIn } from "../tensor-trees.ts";
import { areScalarsFixed, embed, isHostScalar, whileTracing } from "./tracing.ts";

/** One run of a function on placeholders. */
export interface Recording<Result = unknown> {
  readonly inputs: readonly LazyNode[];
  readonly result: Result;
  readonly outputs: readonly LazyNode[];
  /** Where the function itself placed its results. */
  readonly device: Device | undefined;
  /** Whether the function was given the node, or found it, rather than computed it. */
  isBoundary(node: LazyNode): boolean;
}

/** What a function does to tensors of certain shapes. */
export interface Trace {
  /** Has an input for each placeholder, then a param for each captured node. */
  readonly graph: Graph;
  /** What the function used but did not compute. Some are traced, if it reached into an enclosing trace. */
  readonly captured: readonly LazyNode[];
  readonly device: Device | undefined;
}

/** Runs a function that uses the placeholders in `inputs`. Unless told, each tensor in its result is an output. */
export function record<Result>(
  caller: string,
  inputs: readonly LazyNode[],
  run: () => Result,
  outputsOf: (result: Result) => readonly LazyNode[] = nodesIn,
): Recording<Result> {
  const ownTraces = ++clock.traces;
  const result = whileTracing(caller, run);
  const outputs = outputsOf(result);
  let device: Device | undefined;
  for (const output of outputs) device = sharedDevice(caller, device, output.device);
  return { inputs, result, outputs, device, isBoundary: (node) => isArgument(node) || node.tracesBefore < ownTraces };
}

const urgent = new WeakSet<LazyNode>();

/** Asks that nodes be computed as soon as they can be, since that frees much of what they are made from. */
export function hasten(nodes: readonly LazyNode[]): void {
  for (const node of nodes) urgent.add(node);
}

/** The nodes that were hastened and that the outputs need, earliest first. */
export function hastenedIn({ outputs, isBoundary }: Recording): LazyNode[] {
  const nodes = ancestry(outputs, isBoundary).filter((node) => urgent.has(node));
  return nodes.sort((a, b) => a.depth - b.depth);
}

/** The graph from a recording's placeholders to its outputs. The nodes in `first` enter it before all others. */
export function toTrace(name: string, recording: Recording, first: readonly LazyNode[] = []): Trace {
  const { inputs, outputs, device, isBoundary } = recording;
  const graph = new Graph(name);
  const captured: LazyNode[] = [];
  const enter = (node: LazyNode): Value => {
    if (areScalarsFixed() && isHostScalar(node)) return embed(graph, node);
    node.contents?.share();
    return graph.param(`captured${captured.push(node) - 1}`, node.shape);
  };
  const adoption = new Adoption(graph, { includes: isBoundary, enter });
  for (const [n, input] of inputs.entries()) adoption.bind(input, graph.input(`argument${n}`, input.shape));
  adoption.adopt(first);
  graph.setOutputs(adoption.adopt(outputs));
  return { graph, captured, device };
}

/** `record`, then `toTrace`. */
export function trace<Result>(
  caller: string,
  inputs: readonly LazyNode[],
  run: () => Result,
  outputsOf?: (result: Result) => readonly LazyNode[],
): Trace & { readonly result: Result } {
  const recording = record(caller, inputs, run, outputsOf);
  return { ...toTrace(caller, recording), result: recording.result };
}

/** The subgraphs of one op. Each takes all that any of the functions captured. */
export class Closure {
  readonly captured: readonly LazyNode[];
  readonly device: Device | undefined;

  constructor(caller: string, traces: readonly Trace[]) {
    this.captured = [...new Set(traces.flatMap(({ captured }) => captured))];
    for (const { device } of traces) this.device = sharedDevice(caller, this.device, device);
  }

  /** A trace as a closed graph. What was captured comes after the first `place` inputs: after all of them unless told. */
  subgraphOf({ graph, captured }: Trace, place?: number): Graph {
    const own = parametersOf(graph).map(({ shape }) => shape);
    own.length -= captured.length;
    const at = place ?? own.length;
    const shapes = [...own.slice(0, at), ...this.captured.map(({ shape }) => shape), ...own.slice(at)];
    const places = new Map(this.captured.map((node, n) => [node, at + n]));
    return subgraph(graph.name, shapes, (g, parameters) =>
      inline(g, graph, [
        ...parameters.toSpliced(at, this.captured.length),
        ...captured.map((node) => parameters[places.get(node)!]!),
      ]),
    );
  }

  /** Applies an op to these inputs, followed by what was captured. */
  apply(op: Op, inputs: readonly LazyNode[]): LazyNode[] {
    return lazy.opAll(op, [...inputs, ...this.captured]);
  }
}
