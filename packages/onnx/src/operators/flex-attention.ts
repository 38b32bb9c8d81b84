import type { SourceGraph } from "../file/source.ts";
import type { Importing } from "../import/steps.ts";
import type { Term } from "../import/term.ts";
import { scaled } from "./activations.ts";
import { repeatHeads } from "./attention.ts";
import * as a from "./attributes.ts";
import { requireRank } from "./axes.ts";
import { tensorOf } from "./control.ts";
import { type Operators, operator, widen } from "./operator.ts";

const attributes = {
  score_mod: a.optionalGraph,
  prob_mod: a.optionalGraph,
  scale: a.number,
  softmax_precision: a.dtype,
};

/** Attention whose scores and probabilities each pass through a subgraph. */
const flexAttention = operator(3, attributes, function* (g, [query, key, value], own, node) {
  for (const x of [query, key, value]) requireRank(x, [4], "a query, key or value");
  function* modified(x: Term, graph: SourceGraph | undefined): Importing<Term> {
    return graph ? tensorOf((yield* node.call(graph, [x]))[0], "the result of a subgraph") : x;
  }
  const [q, k, v] = [query, key, value].map((x) => repeatHeads(g, widen(g, x), query.dims[1]!)) as [Term, Term, Term];
  const scores = scaled(g, g.matmul(q, g.swapAxes(k, 2, 3)), own.scale ?? 1 / Math.sqrt(g.symbols.fixed(q.dims[3]!)));
  const weights = g.softmax(
    yield* modified(g.cast(scores, own.softmax_precision ?? scores.shape.dtype), own.score_mod),
  );
  return g.cast(g.matmul(g.cast(yield* modified(weights, own.prob_mod), v.shape.dtype), v), query.shape.dtype);
});

export const flexAttentionOperators: Operators = { "ai.onnx.preview.FlexAttention": flexAttention };
