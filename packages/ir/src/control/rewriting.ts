import type { Builder } from "../builder/builder.ts";
import type { Graph } from "../graph/graph.ts";
import { parametersOf, programOf, shapesOf } from "../graph/subgraphs.ts";
import { stackedShape, withBatch } from "../ops/batching.ts";
import type { Operand } from "../ops/definition.ts";
import { zeros } from "../ops/derivatives.ts";
import type { Pushed, Tangent, Transforms } from "../ops/transform-rules.ts";
import type { Dim } from "../types/dims.ts";

// How the ops that hold subgraphs transform them. A mark says that a value has a tangent, or that it is batched.

export type Marks = readonly boolean[];

/** A transformed subgraph, and the marks of the original's outputs. */
export interface Rewritten {
  readonly graph: Graph;
  readonly marks: Marks;
}

/** Transforms a subgraph for the marks of its inputs. Outputs that are `required` get the mark, needed or not. */
export type Rewrite = (graph: Graph, marks: Marks, required?: Marks) => Rewritten;

export function countOf(marks: Marks): number {
  return marks.filter(Boolean).length;
}

export function marked<T>(items: readonly T[], marks: Marks): T[] {
  return items.filter((_, n) => marks[n]);
}

/** The inverse of `marked`: each item at the place of its mark. */
export function spread<T>(items: readonly T[], marks: Marks): (T | undefined)[] {
  let next = 0;
  return marks.map((mark) => (mark ? items[next++] : undefined));
}

/** Cuts a list into runs of these lengths, and what is left. */
export function runsOf<T, const Lengths extends readonly number[]>(
  items: readonly T[],
  ...lengths: Lengths
): [...{ [N in keyof Lengths]: T[] }, T[]] {
  const rest = items.slice();
  return [...(lengths.map((length) => rest.splice(0, length)) as { [N in keyof Lengths]: T[] }), rest];
}

/** The tangents of the marked values, with zeros for those that have none. */
export function filled(g: Builder<Operand>, { outputs, tangents }: Pushed, marks: Marks): Operand[] {
  return outputs.flatMap((x, n) => (marks[n] ? [tangents[n] ?? zeros(g, x.shape)] : []));
}

/** Each value, followed by its tangent if it is marked. That keeps runs such as the carries together. */
export function interleave(g: Builder<Operand>, values: Pushed, marks: Marks): Operand[] {
  const tangents = spread(filled(g, values, marks), marks);
  return values.outputs.flatMap((x, n) => (marks[n] ? [x, tangents[n]!] : [x]));
}

/** The inverse of `interleave`. */
export function separate(list: readonly Operand[], marks: Marks): Pushed {
  const outputs: Operand[] = [];
  const tangents: Tangent[] = [];
  let next = 0;
  for (const mark of marks) {
    outputs.push(list[next++]!);
    tangents.push(mark ? list[next++] : undefined);
  }
  return { outputs, tangents };
}

/** Gives a subgraph that takes and gives values interleaved with their tangents. */
export function withTangents(transforms: Transforms): Rewrite {
  return (source, given, required = []) => {
    const shapes = parametersOf(source).flatMap(({ shape }, n) => (given[n] ? [shape, shape] : [shape]));
    let marks: Marks = [];
    const graph = transforms.subgraph(source.name, shapes, (g, parameters) => {
      const { outputs: inputs, tangents } = separate(parameters, given);
      const pushed = transforms.jvp(g, programOf(source), inputs, tangents);
      marks = pushed.tangents.map((tangent, n) => Boolean(tangent || required[n]));
      return interleave(g, pushed, marks);
    });
    return { graph, marks };
  };
}

/** Gives a subgraph whose marked inputs and outputs have the batch as their first axis. */
export function withBatches(transforms: Transforms, size: Dim): Rewrite {
  return (source, given, required = []) => {
    const shapes = parametersOf(source).map(({ shape }, n) => (given[n] ? stackedShape(shape, size) : shape));
    let marks: Marks = [];
    const graph = transforms.subgraph(source.name, shapes, (g, parameters) => {
      const { outputs, isBatched } = transforms.vmap(g, programOf(source), parameters, given, size);
      marks = isBatched.map((mark, n) => Boolean(mark || required[n]));
      return outputs.map((y, n) => (marks[n] ? withBatch(g, y, isBatched[n]!, size) : y));
    });
    return { graph, marks };
  };
}

/** Rewrites a loop's body. A carry that gains a mark in some step must have it from the start: `inputs` says which do. */
export function rewriteLoop(
  rewrite: Rewrite,
  body: Graph,
  given: Marks,
  carryCount: number,
): Rewritten & { readonly inputs: Marks } {
  for (let inputs = given; ; ) {
    const rewritten = rewrite(body, inputs, inputs.slice(0, carryCount));
    const next = inputs.map((mark, n) => (n < carryCount ? rewritten.marks[n]! : mark));
    if (countOf(next) === countOf(inputs)) return { ...rewritten, inputs };
    inputs = next;
  }
}

/** A subgraph from the inputs of `source`, then those cotangents that are there, to the active inputs' cotangents. */
export function backwardOf(
  transforms: Transforms,
  source: Graph,
  isActive: Marks,
  cotangents: readonly Tangent[],
): Graph {
  const isGiven = cotangents.map(Boolean);
  const shapes = shapesOf([...parametersOf(source), ...marked(source.outputs, isGiven)]);
  return transforms.subgraph(`${source.name}.backward`, shapes, (g, parameters) => {
    const [inputs, given] = runsOf(parameters, isActive.length);
    const { pullback } = transforms.vjp(g, programOf(source), inputs, isActive);
    return filled(g, { outputs: inputs, tangents: pullback(spread(given, isGiven)) }, isActive);
  });
}

export function present(tangents: readonly Tangent[]): Operand[] {
  return tangents.filter((tangent) => tangent !== undefined);
}
