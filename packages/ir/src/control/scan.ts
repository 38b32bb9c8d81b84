import type { Graph } from "../graph/graph.ts";
import { requireSameShapes, resultsOfCall } from "../graph/subgraphs.ts";
import * as attribute from "../ops/attributes.ts";
import { slicedShape, stackedShape, withBatch } from "../ops/batching.ts";
import { requireDims, requireRankAtLeast } from "../ops/checks.ts";
import type { Controls } from "../ops/definition.ts";
import type { Dim } from "../types/dims.ts";
import { countOf, interleave, rewriteLoop, runsOf, separate, withBatches, withTangents } from "./rewriting.ts";
import { scanVjp } from "./scan-backward.ts";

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
        return slicedShape(x);
      });
      const results = resultsOfCall(body, args, "the body");
      requireSameShapes(results.slice(0, carryCount), inputs.slice(0, carryCount), "the carries that the body gives");
      return results.map((x, n) => (n < carryCount ? x : stackedShape(x, length)));
    },

    jvp: (g, { inputs, tangents, transforms }, op) => {
      const loop = rewriteLoop(withTangents(transforms), op.body, tangents.map(Boolean), op.carryCount);
      const [carries, slices] = runsOf(loop.inputs, op.carryCount, op.sliceCount);
      const [carryCount, sliceCount] = [op.carryCount + countOf(carries), op.sliceCount + countOf(slices)];
      const operands = interleave(g, { outputs: inputs, tangents }, loop.inputs);
      return separate(g.opAll({ ...op, kind: "scan", body: loop.graph, carryCount, sliceCount }, operands), loop.marks);
    },
    vjp: scanVjp,
    vmap: (g, { inputs, isBatched, size, transforms }, op) => {
      const { carryCount, sliceCount } = op;
      const loop = rewriteLoop(withBatches(transforms, size), op.body, isBatched, carryCount);
      // The axis that is scanned has to come before the batch.
      const operands = inputs.map((x, n) => {
        if (!loop.inputs[n]) return x;
        return n >= carryCount && n < carryCount + sliceCount
          ? g.swapAxes(x, 0, 1)
          : withBatch(g, x, isBatched[n]!, size);
      });
      const results = g.opAll({ ...op, kind: "scan", body: loop.graph }, operands);
      const outputs = results.map((y, n) => (n >= carryCount && loop.marks[n] ? g.swapAxes(y, 0, 1) : y));
      return { outputs, isBatched: loop.marks };
    },
  },
};
