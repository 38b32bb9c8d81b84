import type { Graph } from "../graph/graph.ts";
import { requireSameShapes, resultsOfCall } from "../graph/subgraphs.ts";
import * as attribute from "../ops/attributes.ts";
import { requireDims, requireRankAtLeast } from "../ops/checks.ts";
import type { Controls } from "../ops/definition.ts";
import type { Dim } from "../types/dims.ts";
import { shape } from "../types/shape.ts";

/** The loop with a known number of steps. */
export interface ScanOps {
  /**
   * Inputs `...carries, ...sequences, ...invariants`, where each sequence's first axis has `length`. The body takes
   * `...carries, ...slices, ...invariants` and gives `...carries, ...slices`. The results are the last carries, then
   * the slices stacked. With `reverse` the steps run from the last index to the first, and each slice keeps its index.
   */
  scan: { body: Graph; carryCount: number; sliceCount: number; length: Dim; reverse: boolean };
}

export const scanOps: Controls<ScanOps> = {
  scan: {
    attributes: {
      body: attribute.graph,
      carryCount: attribute.natural,
      sliceCount: attribute.natural,
      length: attribute.size,
      reverse: attribute.flag,
    },
    arity: ({ carryCount, sliceCount }) => ({ atLeast: carryCount + sliceCount }),
    infer: (inputs, { body, carryCount, sliceCount, length }) => {
      const args = inputs.map((x, n) => {
        if (n < carryCount || n >= carryCount + sliceCount) return x;
        requireRankAtLeast(x, 1, "a sequence");
        requireDims(x, x.dims.with(0, length), "a sequence");
        return shape(x.dims.slice(1), x.dtype);
      });
      const results = resultsOfCall(body, args, "the body");
      requireSameShapes(results.slice(0, carryCount), inputs.slice(0, carryCount), "the carries that the body gives");
      return results.map((x, n) => (n < carryCount ? x : shape([length, ...x.dims], x.dtype)));
    },
  },
};
