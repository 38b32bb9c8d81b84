import type { Graph } from "../graph/graph.ts";
import { requireSameShapes, resultsOfCall } from "../graph/subgraphs.ts";
import * as attribute from "../ops/attributes.ts";
import { requireDomain, requireRank } from "../ops/checks.ts";
import type { Controls } from "../ops/definition.ts";

/** The branch. */
export interface CondOps {
  /** Inputs `predicate, ...operands`. The predicate is a rank-0 bool, and both branches take the operands. */
  cond: { whenTrue: Graph; whenFalse: Graph };
}

export const condOps: Controls<CondOps> = {
  cond: {
    attributes: { whenTrue: attribute.graph, whenFalse: attribute.graph },
    arity: { atLeast: 1 },
    infer: ([predicate, ...operands], { whenTrue, whenFalse }) => {
      requireRank(requireDomain(predicate, "bool", "the predicate"), 0, "the predicate");
      const results = resultsOfCall(whenTrue, operands, "the true branch");
      const others = resultsOfCall(whenFalse, operands, "the false branch");
      requireSameShapes(others, results, "the results of the false branch, like those of the true one,");
      return results;
    },
  },
};
