import { type Dim, dims, formatShape, ShapeError } from "@rlx/ir";
import type { Importer } from "../import/importer.ts";
import type { Term } from "../import/term.ts";
import { scaled } from "./activations.ts";
import * as a from "./attributes.ts";
import { requireRank, withLength } from "./axes.ts";
import { type Operators, operator, widen } from "./operator.ts";

/** `[batch, length, heads * size]` as `[batch, heads, length, size]`. A tensor that has its heads stays as it is. */
export function splitHeads(g: Importer, x: Term, heads: number | undefined): Term {
  requireRank(x, [3, 4], "a query, key or value");
  if (x.rank === 4) return x;
  const size = dims.divideExactly(x.dims[2]!, heads ?? 0);
  if (size === undefined) throw new ShapeError(`${formatShape(x.shape)} does not split into ${heads ?? 0} heads`);
  return g.swapAxes(g.reshape(x, [...x.dims.slice(0, 2), heads!, size]), 1, 2);
}

export const mergeHeads = (g: Importer, x: Term): Term => g.flatten(g.swapAxes(x, 1, 2), 2);

/** One head for each of `count`, where neighbours share one. */
export function repeatHeads(g: Importer, x: Term, count: Dim): Term {
  const group = dims.divideExactly(count, x.dims[1]!);
  if (group === undefined) throw new ShapeError(`the heads of ${formatShape(x.shape)} do not divide ${count}`);
  return group === 1 ? x : g.flatten(g.expand(g.unsqueeze(x, 2), x.dims.toSpliced(2, 0, group)), 1, 2);
}

export const joinPast = (g: Importer, past: Term | undefined, x: Term): Term => (past ? g.concat([past, x], 2) : x);

/** Where each query stands among the keys, as i32 `[batch or 1, 1, queries, 1]`, given where the first does. */
export function queryPositions(g: Importer, first: Term, queries: Dim): Term {
  return g.add(g.reshape(g.cast(first, "i32"), [dims.product(first.dims), 1, 1, 1]), g.unsqueeze(g.iota(queries), 1));
}

/** Whether each key is among the first `lengths[b]`, as `[batch, 1, 1, keys]`. */
export const isAmongFirst = (g: Importer, lengths: Term, keys: Dim): Term =>
  g.lt(g.iota(keys), queryPositions(g, lengths, 1));

/** A mask whose sizes are written as those of the scores are. */
const fitted = (g: Importer, mask: Term, scores: readonly Dim[]): Term =>
  g.conform(
    mask,
    scores.map((size, axis) => (mask.dims.at(axis - scores.length) === 1 ? 1 : size)),
  );

export interface Attending {
  /** Each broadcasts to the scores. A bool one keeps the keys where it is true, and a float one is added. */
  readonly masks: readonly (Term | undefined)[];
  /** For causal attention, the place of the first query among the keys. */
  readonly causalFrom?: Dim | undefined;
  /** `1 / sqrt(size)` unless told. */
  readonly scale: number | undefined;
  readonly softcap?: number;
  /** For each head, a score that takes part in the softmax but has no value. */
  readonly sinks?: Term | undefined;
  /** Whether the steps on the way are wanted. */
  readonly showsSteps?: boolean;
}

/** The result, and on request the scores: plain, capped, masked, and after the softmax. */
export function attend(g: Importer, query: Term, key: Term, value: Term, options: Attending): [Term, Term[]] {
  const [q, k, v] = [query, key, value].map((x) => g.conform(x, [query.dims[0], undefined, undefined, undefined])) as [
    Term,
    Term,
    Term,
  ];
  const [queries, keys] = [q.dims[2]!, k.dims[2]!];
  const { causalFrom, softcap, sinks } = options;
  const scale = options.scale ?? 1 / Math.sqrt(g.symbols.fixed(q.dims[3]!));
  const isPlain = !softcap && !sinks && !options.showsSteps;
  const causal = isPlain && causalFrom !== undefined && g.symbols.equal(dims.add(causalFrom, queries), keys);

  const scores = [...q.dims.slice(0, 3), keys];
  const masks = options.masks.flatMap((mask) => (mask ? fitted(g, mask, scores) : []));
  if (causalFrom !== undefined && !causal)
    masks.push(g.le(g.iota(keys), queryPositions(g, g.dimension(causalFrom), queries)));
  const [kept, added] = [true, false].map((isBool) => masks.filter((mask) => (mask.shape.dtype === "bool") === isBool));
  const keep = kept!.length > 0 ? kept!.reduce((x, y) => g.and(x, y)) : undefined;
  const bias =
    added!.length > 0 ? added!.map((mask) => g.cast(mask, q.shape.dtype)).reduce((x, y) => g.add(x, y)) : undefined;
  const hidden = (x: Term): Term => (keep ? g.where(keep, x, g.like(x, -Infinity)) : x);
  const values = g.cast(g.conform(v, [keys, undefined]), q.shape.dtype);
  if (isPlain) return [g.attention(q, k, values, { scale, causal, mask: bias ? hidden(bias) : keep }), []];

  const [wideKeys, wideValues] = [k, values].map((x) => repeatHeads(g, widen(g, x), q.dims[1]!)) as [Term, Term];
  const plain = scaled(g, g.matmul(widen(g, q), g.swapAxes(wideKeys, 2, 3)), scale);
  const capped = softcap ? scaled(g, g.tanh(scaled(g, plain, 1 / softcap)), softcap) : plain;
  const masked = hidden(bias ? g.add(capped, widen(g, bias)) : capped);
  let weights: Term;
  if (sinks) {
    const column = g.expand(g.reshape(widen(g, sinks), [-1, 1, 1]), masked.dims.with(3, 1));
    weights = g.narrow(g.softmax(g.concat([masked, column], 3)), 3, 0, keys);
  } else {
    const isEmpty = g.eq(g.max(masked, 3, true), g.like(masked, -Infinity));
    weights = g.where(isEmpty, g.like(masked, 0), g.softmax(g.where(isEmpty, g.like(masked, 0), masked)));
  }
  const narrowed = (x: Term): Term => g.cast(x, q.shape.dtype);
  return [narrowed(g.matmul(weights, wideValues)), [plain, capped, masked, weights].map(narrowed)];
}

const attentionAttributes = {
  is_causal: 0,
  q_num_heads: a.number,
  kv_num_heads: a.number,
  qk_matmul_output_mode: a.oneOf(0, 1, 2, 3),
  scale: a.number,
  softcap: 0,
  softmax_precision: a.ignored,
};

const attention = operator(
  3,
  attentionAttributes,
  (g, [query, key, value, mask, pastKey, pastValue, lengths], own, node) => {
    const q = splitHeads(g, query, own.q_num_heads);
    const k = joinPast(g, pastKey, splitHeads(g, key, own.kv_num_heads));
    const v = joinPast(g, pastValue, splitHeads(g, value, own.kv_num_heads));
    const [queries, keys] = [q.dims[2]!, k.dims[2]!];
    // From opset 24 a mask that is too short hides the keys that it does not reach.
    const isShort = mask && mask.rank > 0 && node.opset >= 24 && !g.symbols.equal(mask.dims.at(-1)!, keys);
    const masks = [isShort ? withLength(g, mask, -1, keys, mask.shape.dtype === "bool" ? 0 : -Infinity) : mask];
    if (lengths) masks.push(isAmongFirst(g, lengths, keys));
    if (lengths && own.is_causal) {
      masks.push(g.le(g.iota(keys), queryPositions(g, g.sub(lengths, g.dimension(queries, "i64")), queries)));
    }
    const causalFrom = own.is_causal && !lengths ? (pastKey?.dims[2] ?? 0) : undefined;
    const [y, steps] = attend(g, q, k, v, {
      masks,
      causalFrom,
      scale: own.scale,
      softcap: own.softcap,
      showsSteps: node.wants(3),
    });
    return [query.rank === 3 ? mergeHeads(g, y) : y, k, v, steps[own.qk_matmul_output_mode]];
  },
);

/** Rotates the front of each head of `[batch, heads, length, size]`, by tables of `[batch or 1, length, pairs]`. */
export function rotate(g: Importer, x: Term, tables: readonly Term[], width: Dim, interleaved: boolean): Term {
  const size = x.dims[3]!;
  const front = dims.equal(width, size) ? x : g.narrow(x, 3, 0, width);
  const [cos, sin] = tables.map((table) => {
    const pairs = g.unsqueeze(g.narrow(g.cast(table, x.shape.dtype), 2, 0, dims.floorDiv(width, 2)), 1);
    return g.conform(pairs, [pairs.dims[0] === 1 ? 1 : x.dims[0], 1, x.dims[2], undefined]);
  });
  const rotated = g.rope(front, cos!, sin!, { interleaved });
  return front === x ? rotated : g.concat([rotated, g.narrow(x, 3, width, dims.sub(size, width))], 3);
}

export const rotaryAttributes = { interleaved: 0, num_heads: 0, rotary_embedding_dim: 0 };

const rotaryEmbedding = operator(3, rotaryAttributes, (g, [given, cos, sin, positions], own) => {
  const x = splitHeads(g, given, own.num_heads);
  const tables = [cos, sin].map((table) => (positions ? g.gather(table, positions) : table));
  const y = rotate(g, x, tables, own.rotary_embedding_dim || x.dims[3]!, own.interleaved !== 0);
  return given.rank === 3 ? mergeHeads(g, y) : y;
});

export const attentionOperators: Operators = { Attention: attention, RotaryEmbedding: rotaryEmbedding };
