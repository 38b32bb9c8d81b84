import { RlxError } from "../errors.ts";
import type { Graph } from "../graph/graph.ts";
import { inline, parametersOf, requireSameShapes, resultsOfCall, shapesOf } from "../graph/subgraphs.ts";
import * as attribute from "../ops/attributes.ts";
import { raisedTo, withBatch } from "../ops/batching.ts";
import type { Controls } from "../ops/definition.ts";
import type { Transforms } from "../ops/transform-rules.ts";
import { shape } from "../types/shape.ts";
import { countOf, interleave, rewriteLoop, separate, withBatches, withTangents } from "./rewriting.ts";

/** The loop whose data decides when it ends. */
export interface WhileLoopOps {
  /**
   * Inputs `...carries, ...invariants`, all of which both subgraphs take. The body gives the next carries for as long
   * as the condition gives a true rank-0 bool. The results are the last carries.
   */
  whileLoop: { condition: Graph; body: Graph; carryCount: number };
}

type Subgraphs = Pick<WhileLoopOps["whileLoop"], "condition" | "body">;

/** A loop for a batch whose members end at different steps. Those that have ended keep their carries. */
function untilAllEnd(transforms: Transforms, { condition, body }: Subgraphs): Subgraphs {
  const shapes = shapesOf(parametersOf(body));
  return {
    condition: transforms.subgraph(condition.name, shapes, (g, inputs) => [g.any(inline(g, condition, inputs)[0]!)]),
    body: transforms.subgraph(body.name, shapes, (g, inputs) => {
      const [isRunning] = inline(g, condition, inputs);
      return inline(g, body, inputs).map((y, n) => g.where(raisedTo(g, isRunning!, y.shape.rank), y, inputs[n]!));
    }),
  };
}

export const whileLoopOps: Controls<WhileLoopOps> = {
  whileLoop: {
    attributes: { condition: attribute.graph, body: attribute.graph, carryCount: attribute.natural },
    arity: ({ carryCount }) => ({ atLeast: carryCount }),
    infer: (inputs, { condition, body, carryCount }) => {
      const carries = inputs.slice(0, carryCount);
      requireSameShapes(resultsOfCall(condition, inputs, "the condition"), [shape([], "bool")], "the condition");
      requireSameShapes(resultsOfCall(body, inputs, "the body"), carries, "the carries that the body gives");
      return carries;
    },

    jvp: (g, { inputs, tangents, transforms }, op) => {
      const loop = rewriteLoop(withTangents(transforms), op.body, tangents.map(Boolean), op.carryCount);
      const operands = interleave(g, { outputs: inputs, tangents }, loop.inputs);
      const condition = transforms.subgraph(op.condition.name, shapesOf(operands), (inner, parameters) =>
        inline(inner, op.condition, separate(parameters, loop.inputs).outputs),
      );
      const carryCount = op.carryCount + countOf(loop.marks);
      return separate(g.opAll({ kind: "whileLoop", condition, body: loop.graph, carryCount }, operands), loop.marks);
    },
    vjp: (g, { inputs }, op) => ({
      outputs: g.opAll({ ...op, kind: "whileLoop" }, inputs),
      pullback: () => {
        throw new RlxError(
          "whileLoop: reverse mode (grad, vjp) needs to know the number of steps; use scan, jvp or customVjp",
        );
      },
    }),
    vmap: (g, { inputs, isBatched, size, transforms }, op) => {
      const { carryCount } = op;
      const rewrite = withBatches(transforms, size);
      let loop = rewriteLoop(rewrite, op.body, isBatched, carryCount);
      let test = rewrite(op.condition, loop.inputs);
      const endsApart = test.marks[0];
      if (endsApart) {
        const everyCarry = isBatched.map((mark, n) => mark || n < carryCount);
        loop = rewriteLoop(rewrite, op.body, everyCarry, carryCount);
        test = rewrite(op.condition, everyCarry);
      }
      const operands = inputs.map((x, n) => (loop.inputs[n] ? withBatch(g, x, isBatched[n]!, size) : x));
      const graphs = { condition: test.graph, body: loop.graph };
      const { condition, body } = endsApart ? untilAllEnd(transforms, graphs) : graphs;
      return { outputs: g.opAll({ kind: "whileLoop", condition, body, carryCount }, operands), isBatched: loop.marks };
    },
  },
};
