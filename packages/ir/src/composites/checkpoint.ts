import { backwardOf, interleave, present, separate, spread, withBatches, withTangents } from "../control/rewriting.ts";
import type { Graph } from "../graph/graph.ts";
import { inline, resultsOfCall } from "../graph/subgraphs.ts";
import * as attribute from "../ops/attributes.ts";
import type { Composites } from "../ops/definition.ts";

/** The op that trades time for memory in reverse mode. */
export interface CheckpointOps {
  /** Computes the body. A backward pass keeps only the inputs, and computes the rest again. */
  checkpoint: { body: Graph };
}

export const checkpointOps: Composites<CheckpointOps> = {
  checkpoint: {
    attributes: { body: attribute.graph },
    arity: { atLeast: 0 },
    infer: (inputs, { body }) => resultsOfCall(body, inputs, "the body"),
    decompose: (g, inputs, { body }) => inline(g, body, inputs),

    jvp: (g, { inputs, tangents, transforms }, { body }) => {
      const given = tangents.map(Boolean);
      const { graph, marks } = withTangents(transforms)(body, given);
      const operands = interleave(g, { outputs: inputs, tangents }, given);
      return separate(g.opAll({ kind: "checkpoint", body: graph }, operands), marks);
    },
    vjp: (g, { inputs, isActive, transforms }, { body }) => ({
      outputs: g.opAll({ kind: "checkpoint", body }, inputs),
      pullback: (cotangents) => {
        // Within a scan of one step, the work is not merged with the forward pass, and waits for the cotangents.
        const backward = backwardOf(transforms, body, isActive, cotangents);
        const once = { kind: "scan", body: backward, carryCount: 0, sliceCount: 0, length: 1, reverse: false } as const;
        const stacked = g.opAll(once, [...inputs, ...present(cotangents)]);
        return spread(
          stacked.map((x) => g.squeeze(x, 0)),
          isActive,
        );
      },
    }),
    vmap: (g, { inputs, isBatched, size, transforms }, { body }) => {
      const { graph, marks } = withBatches(transforms, size)(body, isBatched);
      return { outputs: g.opAll({ kind: "checkpoint", body: graph }, inputs), isBatched: marks };
    },
  },
};
