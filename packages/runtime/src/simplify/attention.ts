import { type Builder, dims, type Reduction, sameDims } from "@rlx/ir";
import { type Lowered, literalOf } from "./lowered.ts";

/** With fewer queries, the scores are small, and separate kernels use their lanes better. */
const FEW_QUERIES = 8;
/** Adding any real score to a fill below this gives the fill. */
const SWAMPING_FILL = -1e30;

export interface Recognised {
  readonly result: Lowered;
  /** What the fused op computes again, which is a loss if anything else still needs it. */
  readonly replaces: Lowered;
}

const operandsIf = (value: Lowered | undefined, kind: Lowered["op"]["kind"]): readonly Lowered[] =>
  value?.op.kind === kind ? value.inputs : [];

/** Whether a value is `x` reduced along its last axis, with that axis kept. */
function foldsLastAxis(value: Lowered | undefined, reduction: Reduction, x: Lowered): boolean {
  const [folded] = operandsIf(value, "reshape");
  if (folded?.op.kind !== "reduce" || folded.op.reduction !== reduction || folded.inputs[0] !== x) return false;
  return String(folded.op.axes) === String(x.shape.rank - 1) && sameDims(value!.shape.dims, x.shape.dims.with(-1, 1));
}

/** The scores of a softmax along the last axis, whether it was one op or written by hand. */
function scoresOf(weights: Lowered): Lowered | undefined {
  const [powers, other] = weights.inputs;
  const [one, divisor] = operandsIf(other, "div");
  const total =
    weights.op.kind === "div" ? other : weights.op.kind === "mul" && one && literalOf(one) === 1 ? divisor : undefined;
  const [scores, peak] = operandsIf(operandsIf(powers, "exp")[0], "sub");
  return scores && foldsLastAxis(total, "sum", powers!) && foldsLastAxis(peak, "max", scores) ? scores : undefined;
}

/** The x of `where(isNaN(x), 0, x)`, which exporters add for rows that are wholly masked. */
function unguarded(weights: Lowered): Lowered | undefined {
  const [test, zero, x] = operandsIf(weights, "where");
  const tested = operandsIf(test, "ne");
  return x && literalOf(zero!) === 0 && tested[0] === x && tested[1] === x ? x : undefined;
}

/** A value as a literal factor and the rest. */
function unscaled(value: Lowered): [rest: Lowered, factor: number] {
  const [a, b] = value.inputs as [Lowered, Lowered];
  if (value.op.kind !== "mul" && value.op.kind !== "div") return [value, 1];
  const [rest, literal] = value.op.kind === "mul" && literalOf(b) === undefined ? [b, literalOf(a)] : [a, literalOf(b)];
  if (!literal || !Number.isFinite(literal)) return [value, 1];
  return [rest, value.op.kind === "mul" ? literal : 1 / literal];
}

/** A mask as a term to add to the scores, and as the keys to keep if it does no more than hide the others. */
interface Mask {
  term(): Lowered;
  readonly keeps?: (() => Lowered) | undefined;
}

/** The ways to read scores as earlier scores under a mask. */
function unmaskings(g: Builder<Lowered>, scores: Lowered): [inner: Lowered, mask: Mask][] {
  const [a, b, c] = scores.inputs as [Lowered, Lowered, Lowered];
  if (scores.op.kind === "add")
    return [
      [a, { term: () => b }],
      [b, { term: () => a }],
    ];
  if (scores.op.kind !== "where") return [];
  const [inner, fill, keeps] = literalOf(c) === undefined ? [c, b, () => g.not(a)] : [b, c, () => a];
  const value = literalOf(fill) ?? 0;
  const mask = { term: () => g.where(keeps(), g.like(fill, 0), fill), keeps: value === -Infinity ? keeps : undefined };
  return value < SWAMPING_FILL ? [[inner, mask]] : [];
}

/** The product under some masks and a scale. */
function productUnder(
  g: Builder<Lowered>,
  scores: Lowered,
  masksLeft = 3,
): { product: Lowered; scale: number; masks: Mask[] } | undefined {
  const [product, scale] = unscaled(scores);
  if (product.op.kind === "matmul") return { product, scale, masks: [] };
  for (const [inner, mask] of masksLeft > 0 ? unmaskings(g, scores) : []) {
    const found = sameDims(inner.shape.dims, scores.shape.dims) && productUnder(g, inner, masksLeft - 1);
    if (found) return { ...found, masks: [...found.masks, mask] };
  }
  return undefined;
}

function combined(g: Builder<Lowered>, masks: readonly Mask[]): Lowered {
  if (masks.every(({ keeps }) => keeps)) return masks.map(({ keeps }) => keeps!()).reduce((a, b) => g.and(a, b));
  return masks.map(({ term }) => term()).reduce((a, b) => g.add(a, b));
}

/** `weights · v` as one attention op, if the weights are a softmax of scaled and masked products. */
export function recogniseAttention(g: Builder<Lowered>, weights: Lowered, v: Lowered): Recognised | undefined {
  const { dtype, rank, dims: sizes } = weights.shape;
  if ((dtype !== "f32" && dtype !== "f64") || dims.atMost(sizes.at(-2)!, FEW_QUERIES - 1) || v.shape.rank > rank)
    return undefined;
  const guarded = unguarded(weights);
  const scores = scoresOf(guarded ?? weights);
  const found = scores && productUnder(g, scores);
  if (!found) return undefined;

  const ranked = (x: Lowered) => g.reshape(x, [...new Array<number>(rank - x.shape.rank).fill(1), ...x.shape.dims]);
  const [[q, qScale], [keys, keyScale]] = found.product.inputs.map(unscaled) as [[Lowered, number], [Lowered, number]];
  const mask = found.masks.length > 0 ? [combined(g, found.masks)] : [];
  const scale = found.scale * qScale * keyScale;
  const attention = { kind: "attention", causal: false, window: undefined, scale, hasKeyLength: false } as const;
  const op = { ...attention, hasMask: mask.length > 0, emptyRowsAreNaN: !guarded };
  const mixed = g.op(op, [ranked(q), g.swapAxes(ranked(keys), -1, -2), ranked(v), ...mask]);
  // The guard turns the weights of a row with a NaN score to zeros, which still meet every value.
  const unweighted = () => g.sum(g.mul(v, g.like(v, 0)), -2, true);
  return { result: guarded ? g.where(g.isNaN(mixed), unweighted(), mixed) : mixed, replaces: found.product };
}
