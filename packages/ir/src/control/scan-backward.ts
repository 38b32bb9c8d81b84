import type { Builder } from "../builder/builder.ts";
import type { Graph, Node } from "../graph/graph.ts";
import { inline, parametersOf, shapesOf } from "../graph/subgraphs.ts";
import { slicedShape } from "../ops/batching.ts";
import type { Operand } from "../ops/definition.ts";
import { sumOf, zeros } from "../ops/derivatives.ts";
import type { Differentiating, Program, SubgraphRules, Transforms } from "../ops/transform-rules.ts";
import { countOf, filled, marked, present, rewriteLoop, runsOf, spread, withTangents } from "./rewriting.ts";
import type { ScanOps } from "./scan.ts";

type Scan = ScanOps["scan"];

/**
 * The backward pass computes each step again from its carries. Products are saved instead, since the rest fuses and
 * costs less than reading it would. A scan without carries saves nothing: it is how a large op keeps its memory small.
 */
function isSaved({ op }: Node, { carryCount }: Scan): boolean {
  return carryCount > 0 && (op.kind === "matmul" || op.kind === "conv" || op.kind === "convTranspose");
}

/** The body, with the carries that it was given and then its saved values as further outputs. */
function savingBody(transforms: Transforms, op: Scan): Graph {
  return transforms.subgraph(op.body.name, shapesOf(parametersOf(op.body)), (g, parameters) => {
    const saved = parameters.slice(0, op.carryCount);
    const outputs = inline(g, op.body, parameters, (node, inputs) => {
      const results = g.opAll(node.op, inputs);
      if (isSaved(node, op)) saved.push(results[0]!);
      return results;
    });
    return [...outputs, ...saved];
  });
}

/** One step, with these values in place of its products. */
function replay(op: Scan, saved: readonly Operand[]): Program<Differentiating> {
  let next = 0;
  return (g, parameters) =>
    inline(g, op.body, parameters, (node, inputs) => {
      const results = g.opAll(node.op, inputs);
      return isSaved(node, op) ? [g.withValue(results[0]!, saved[next++]!)] : results;
    });
}

/** Builds a scan from the three kinds of input and a function for its body, which gets them in the same three lists. */
export function buildScan(
  g: Builder<Operand>,
  transforms: Transforms,
  { name, length, reverse }: { name: string } & Pick<Scan, "length" | "reverse">,
  [carries, sequences, invariants]: readonly [readonly Operand[], readonly Operand[], readonly Operand[]],
  step: (g: Builder<Operand>, carries: Operand[], slices: Operand[], invariants: Operand[]) => readonly Operand[],
): Operand[] {
  const [carryCount, sliceCount] = [carries.length, sequences.length];
  const shapes = [...shapesOf(carries), ...shapesOf(sequences).map(slicedShape), ...shapesOf(invariants)];
  const body = transforms.subgraph(name, shapes, (inner, parameters) =>
    step(inner, ...runsOf(parameters, carryCount, sliceCount)),
  );
  return g.opAll({ kind: "scan", body, carryCount, sliceCount, length, reverse }, [
    ...carries,
    ...sequences,
    ...invariants,
  ]);
}

/** The backward pass is a scan the other way. It carries the carries' cotangents, and sums those of the invariants. */
export const scanVjp: SubgraphRules<Scan>["vjp"] = (g, { inputs, isActive: given, transforms }, op) => {
  const { body, carryCount, sliceCount, length } = op;
  const isActive = rewriteLoop(withTangents(transforms), body, given, carryCount).inputs;
  const [activeCarries, activeSlices, activeInvariants] = runsOf(isActive, carryCount, sliceCount);
  const [firstCarries, sequences, invariants] = runsOf(inputs, carryCount, sliceCount);
  const forward = g.opAll({ ...op, kind: "scan", body: savingBody(transforms, op) }, inputs);
  const [outputs, history] = runsOf(forward, body.outputs.length);

  return {
    outputs,
    pullback: (cotangents) => {
      const [ofCarries, ofStacks] = runsOf(cotangents, carryCount);
      const last = filled(g, { outputs: firstCarries, tangents: ofCarries }, activeCarries);
      const sums = marked(invariants, activeInvariants).map((x) => zeros(g, x.shape));
      const results = buildScan(
        g,
        transforms,
        { name: `${body.name}.backward`, length, reverse: !op.reverse },
        [[...last, ...sums], [...sequences, ...history, ...present(ofStacks)], invariants],
        (inner, carried, sliced, shared) => {
          const [later, totals] = runsOf(carried, last.length);
          const [slices, carries, saved, ofSlices] = runsOf(
            sliced,
            sliceCount,
            carryCount,
            history.length - carryCount,
          );
          const { pullback } = transforms.vjp(inner, replay(op, saved), [...carries, ...slices, ...shared], isActive);
          const pulled = pullback([...spread(later, activeCarries), ...spread(ofSlices, ofStacks.map(Boolean))]);
          const [toCarries, toSlices, toShared] = runsOf(pulled, carryCount, sliceCount);
          return [
            ...filled(inner, { outputs: carries, tangents: toCarries }, activeCarries),
            ...marked(toShared, activeInvariants).map((term, n) => sumOf(inner, [totals[n], term])!),
            ...filled(inner, { outputs: slices, tangents: toSlices }, activeSlices),
          ];
        },
      );
      const [toCarries, toInvariants, toSequences] = runsOf(results, countOf(activeCarries), sums.length);
      return spread([...toCarries, ...toSequences, ...toInvariants], isActive);
    },
  };
};
