import type { Graph } from "../graph/graph.ts";
import { requireSameShapes, resultsOfCall } from "../graph/subgraphs.ts";
import * as attribute from "../ops/attributes.ts";
import type { Controls } from "../ops/definition.ts";
import { shape } from "../types/shape.ts";

/** The loop whose data decides when it ends. */
export interface WhileLoopOps {
  /**
   * Inputs `...carries, ...invariants`, all of which both subgraphs take. The body gives the next carries for as long
   * as the condition gives a true rank-0 bool. The results are the last carries.
   */
  whileLoop: { condition: Graph; body: Graph; carryCount: number };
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
  },
};
