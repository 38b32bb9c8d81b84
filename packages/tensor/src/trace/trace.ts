import { Graph, type Value } from "@rlx/ir";
import type { Device } from "@rlx/runtime";
import { sharedDevice } from "../devices.ts";
import { Adoption } from "../lazy/adoption.ts";
import { clock, LazyNode } from "../lazy/node.ts";
import { isArgument } from "../lazy/schedule.ts";
import { Tensor } from "../tensor.ts";
import { mapLeaves } from "../tree.ts";
import { embed, isHostScalar, whileTracing } from "./tracing.ts";

/** What a function does to tensors of certain shapes. */
export interface Trace {
  /** Has an input for each tensor among the arguments, then a param for each captured node. */
  readonly graph: Graph;
  /** What the function used but did not compute. Some are traced, if it reached into an enclosing trace. */
  readonly captured: readonly LazyNode[];
  /** Where the function itself placed its results. */
  readonly device: Device | undefined;
  /** The function's result, with these tensors in place of the graph's outputs. */
  resultFrom(outputs: readonly Tensor[]): unknown;
}

const OUTPUT = Symbol("output");

/** Calls `fn` with a placeholder for each tensor in `args`, and records the graph from those to its result. */
export function trace(caller: string, fn: (...args: never) => unknown, args: readonly unknown[]): Trace {
  const graph = new Graph(fn.name || caller);
  const captured: LazyNode[] = [];
  const ownTraces = ++clock.traces;
  const adoption = new Adoption(graph, {
    includes: (node) => isArgument(node) || node.tracesBefore < ownTraces,
    enter: (node): Value =>
      isHostScalar(node) ? embed(graph, node) : graph.param(`captured${captured.push(node) - 1}`, node.shape),
  });

  let inputCount = 0;
  const placeholders = mapLeaves(args, (leaf) => {
    if (!(leaf instanceof Tensor)) return leaf;
    const placeholder = LazyNode.placeholder(leaf.node.shape);
    adoption.bind(placeholder, graph.input(`argument${inputCount++}`, placeholder.shape));
    return new Tensor(placeholder);
  });

  const outputs: LazyNode[] = [];
  const result = whileTracing(caller, () => fn(...(placeholders as never)));
  const template = mapLeaves(result, (leaf) => {
    if (!(leaf instanceof Tensor)) return leaf;
    outputs.push(leaf.node);
    return OUTPUT;
  });
  graph.setOutputs(adoption.adopt(outputs));

  const device = outputs.reduce<Device | undefined>(
    (found, node) => sharedDevice(caller, found, node.device),
    undefined,
  );
  return { graph, captured, device, resultFrom: filler(template) };
}

/** Stands apart from `trace` so that a cached trace does not keep its first arguments alive. */
function filler(template: unknown): Trace["resultFrom"] {
  return (outputs) => {
    let next = 0;
    return mapLeaves(template, (leaf) => (leaf === OUTPUT ? outputs[next++] : leaf));
  };
}
