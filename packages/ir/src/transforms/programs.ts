import type { Builder } from "../builder/builder.ts";
import { Graph, type Value } from "../graph/graph.ts";
import { inline, isDeclaration, liveNodes } from "../graph/subgraphs.ts";
import type { Operand } from "../ops/definition.ts";
import type {
  Batched,
  Differentiating,
  Linearized,
  Program,
  Pushed,
  Tangent,
  Transforms,
} from "../ops/transform-rules.ts";
import type { Dim } from "../types/dims.ts";
import type { Shape } from "../types/shape.ts";
import { Batcher } from "./batch.ts";
import { canVary, Differentiator } from "./differentiate.ts";
import { Tape } from "./tape.ts";

// Each transform runs a program and builds the outcome in `g`, which may be a graph, a lazy tensor's builder, or
// another transform. Whatever they return was made by `g`, or was given to them, and so is a `V`.

/** The graph without the nodes that its outputs do not need. Transforms leave many. */
export function pruned(graph: Graph): Graph {
  if (liveNodes(graph).length === graph.nodes.length) return graph;
  const copy = new Graph(graph.name);
  const parameters = graph.nodes.filter(isDeclaration).map(({ op }) => copy.op(op, []));
  copy.setOutputs(inline(copy, graph, parameters));
  return copy;
}

/**
 * A closed graph, such as the body of a `scan`, with an input of each of these shapes.
 * @example subgraph("double", [shape([3])], (g, [x]) => [g.add(x, x)])
 */
export function subgraph(name: string, inputs: readonly Shape[], program: Program): Graph {
  const graph = new Graph(name);
  const parameters = inputs.map((shape, n) => graph.input(`x${n}`, shape));
  graph.setOutputs(program(graph, parameters) as readonly Value[]);
  return pruned(graph);
}

/** Builds a program and its derivative along `tangents`. */
export function buildJvp<V extends Operand>(
  g: Builder<V>,
  program: Program,
  inputs: readonly V[],
  tangents: readonly Tangent<V>[],
): Pushed<V> {
  return new Differentiator(g, transforms).run(program, inputs, tangents) as Pushed<V>;
}

/** Builds a program. Each call of `pullback` then builds a backward pass, as far as the active inputs. */
export function buildVjp<V extends Operand>(
  g: Builder<V>,
  program: Program<Differentiating>,
  inputs: readonly V[],
  isActive: readonly boolean[],
): Linearized<V> {
  const tape = new Tape(g);
  const sources = inputs.map(({ shape }, n) => (isActive[n] && canVary(shape) ? tape.unknown(shape) : undefined));
  const { outputs, tangents } = new Differentiator(tape, transforms).run(program, inputs, sources);
  const linearized: Linearized = { outputs, pullback: (cotangents) => tape.pullBack(tangents, cotangents, sources) };
  return linearized as Linearized<V>;
}

/** Builds a program for a whole batch. The inputs that are batched have it as their first axis. */
export function buildVmap<V extends Operand>(
  g: Builder<V>,
  program: Program,
  inputs: readonly V[],
  isBatched: readonly boolean[],
  size: Dim,
): Batched<V> {
  return new Batcher(g, transforms, size).run(program, inputs, isBatched) as Batched<V>;
}

const transforms: Transforms = { subgraph, jvp: buildJvp, vjp: buildVjp, vmap: buildVmap };
