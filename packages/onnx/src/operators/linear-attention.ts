import { FormatError } from "@rlx/ir";
import { scan } from "../import/bodies.ts";
import type { Term } from "../import/term.ts";
import { scaled } from "./activations.ts";
import { repeatHeads, splitHeads } from "./attention.ts";
import * as a from "./attributes.ts";
import { moveAxis, requireRank } from "./axes.ts";
import { type Operators, operator, widen } from "./operator.ts";

const attributes = {
  q_num_heads: a.required(a.number),
  kv_num_heads: a.required(a.number),
  scale: 0,
  update_rule: a.oneOf("gated_delta", "linear", "gated", "delta"),
  chunk_size: a.ignored,
};

const linearAttention = operator(3, attributes, (g, [query, key, value, past, decay, beta], own) => {
  const [isGated, isDelta] = [own.update_rule.startsWith("gated"), own.update_rule.endsWith("delta")];
  if ((isGated && !decay) || (isDelta && !beta))
    throw new FormatError(`the rule ${own.update_rule} lacks decay or beta`);
  requireRank(query, [3], "the query");
  const byStep = (x: Term, heads: number): Term => moveAxis(g, splitHeads(g, widen(g, x), heads), 2, 0);
  const sequences = [byStep(query, own.q_num_heads), byStep(key, own.kv_num_heads), byStep(value, own.kv_num_heads)];
  if (isGated) sequences.push(g.exp(byStep(decay, own.kv_num_heads)));
  if (isDelta) sequences.push(byStep(beta, g.symbols.fixed(beta.dims.at(-1) ?? 1)));

  const [q, k, v] = sequences as [Term, Term, Term];
  const scale = own.scale || 1 / Math.sqrt(g.symbols.fixed(k.dims[3]!));
  const first = past ? widen(g, past) : g.full([...k.dims.slice(1), v.dims[3]!], 0, q.shape.dtype);
  const [last, outputs] = scan(g, { carries: [first], sequences, length: q.dims[0]! }, ([state], slices) => {
    const [queryRow, keyRow, valueRow] = slices.map((slice) => g.unsqueeze(slice, 2)) as [Term, Term, Term];
    const kept = isGated ? g.mul(state!, g.unsqueeze(slices[3]!, 3)) : state!;
    const written = isDelta ? g.mul(g.unsqueeze(slices.at(-1)!, 3), g.sub(valueRow, g.matmul(keyRow, kept))) : valueRow;
    const next = g.add(kept, g.mul(g.swapAxes(keyRow, 2, 3), written));
    return [next, g.flatten(g.matmul(queryRow, repeatHeads(g, next, own.q_num_heads)), 1)];
  });
  return [
    g.cast(scaled(g, g.swapAxes(outputs!, 0, 1), scale), query.shape.dtype),
    g.cast(last!, (past ?? query).shape.dtype),
  ];
});

export const linearAttentionOperators: Operators = { LinearAttention: linearAttention };
