import type { Builder } from "../builder/builder.ts";
import { buildScan } from "../control/scan-backward.ts";
import { moveAxis } from "../ops/batching.ts";
import type { Operand } from "../ops/definition.ts";
import { only, padAxis } from "../ops/derivatives.ts";
import type { DerivativeRule, Transforms } from "../ops/transform-rules.ts";
import { type Dim, dims } from "../types/dims.ts";
import type { AttentionOps } from "./attention.ts";

// Attention from plain matmuls: whole, as its decomposition, or a block of queries at a time, for its derivative.

type Attention = AttentionOps["attention"];

/** Up to this many scores, a derivative holds them all at once. */
const MOST_WHOLE_SCORES = 2 ** 22;
/** A block aims for this many scores, but has enough queries for its matmuls to run at full speed. */
const SCORES_PER_BLOCK = 2 ** 20;
const LEAST_BLOCK = 32;
const SYMBOLIC_BLOCK = 64;

/** Bool masks, each of which broadcasts to `[L, S]`, for the keys that their position lets a query see. */
function positionMasks(
  g: Builder<Operand>,
  [queries, keys]: readonly Dim[],
  keyLength: Operand | undefined,
  remaining: Operand,
  { causal, window }: Attention,
): Operand[] {
  const masks = keyLength ? [g.lt(g.iota(keys!), keyLength)] : [];
  if (!causal && window === undefined) return masks;
  const firstPosition = g.sub(keyLength ?? g.dimension(keys!), remaining);
  const distance = g.sub(g.unsqueeze(g.add(g.iota(queries!), firstPosition), 1), g.iota(keys!));
  if (causal) masks.push(g.ge(distance, g.like(distance, 0)));
  if (window !== undefined) masks.push(g.le(distance, g.like(distance, Math.min(window, 2 ** 31 - 1))));
  return masks;
}

/** Attention on the op's inputs. If q is a block, `remaining` counts the queries from its first to the very last. */
export function attend(g: Builder<Operand>, inputs: readonly Operand[], op: Attention, remaining?: Operand): Operand {
  const [q, k, v, ...extras] = inputs as [Operand, Operand, Operand, ...Operand[]];
  const mask = op.hasMask ? extras[0] : undefined;
  const keyLength = op.hasKeyLength ? extras.at(-1) : undefined;
  const lengths = [q, k].map((x) => x.shape.dims.at(-2)!);
  const masks = positionMasks(g, lengths, keyLength, remaining ?? g.dimension(lengths[0]!), op);
  // The unused end of a cache may hold anything, and 0 times NaN is NaN.
  const used = (x: Operand): Operand => (keyLength ? only(g, g.unsqueeze(masks[0]!, 1), x) : x);
  let scores = g.mul(g.matmul(q, g.swapAxes(used(k), -1, -2)), g.like(q, op.scale));
  if (mask?.shape.dtype === "bool") masks.push(mask);
  else if (mask) scores = g.add(scores, mask);
  if (masks.length > 0) {
    const isSeen = masks.reduce((a, b) => g.and(a, b));
    scores = g.where(isSeen, scores, g.like(q, -Infinity));
  }
  return g.matmul(g.op({ kind: "attentionWeights" }, [scores]), used(v));
}

/** A scan over blocks of `block` queries. It has no carries, so its backward pass keeps no scores either. */
function attendInBlocks(
  g: Builder<Operand>,
  inputs: readonly Operand[],
  op: Attention,
  block: number,
  transforms: Transforms,
): Operand {
  const queries = inputs[0]!.shape.dims.at(-2)!;
  const length = dims.floorDiv(dims.add(queries, block - 1), block);
  const cut = (x: Operand): Operand => {
    const axis = x.shape.rank - 2;
    const padded = padAxis(g, x, axis, 0, dims.sub(dims.mul(length, block), queries));
    return moveAxis(g, g.reshape(padded, x.shape.dims.toSpliced(axis, 1, length, block)), axis, 0);
  };
  const isCut = inputs.map((x, n) => n === 0 || (n === 3 && (x.shape.dims.at(-2) ?? 1) !== 1));
  const remaining = g.sub(g.dimension(queries), g.mul(g.iota(length), g.constant(block, "i32")));
  const sequences = [remaining, ...inputs.filter((_, n) => isCut[n]).map(cut)];
  const loop = { name: "attention", length, reverse: false };
  const [blocks] = buildScan(
    g,
    transforms,
    loop,
    [[], sequences, inputs.filter((_, n) => !isCut[n])],
    (inner, _, [left, ...slices], shared) => {
      const operands = isCut.map((cuts) => (cuts ? slices : shared).shift()!);
      return [attend(inner, operands, op, left)];
    },
  );
  const axis = blocks!.shape.rank - 3;
  return g.narrow(g.flatten(moveAxis(g, blocks!, 0, axis), axis, axis + 1), axis, 0, queries);
}

/** How many queries a derivative takes at a time, or undefined for all. */
function blockSize(result: readonly Dim[], keys: Dim): number | undefined {
  const queries = result.at(-2)!;
  const perQuery = dims.product([...result.slice(0, -2), keys]);
  const block =
    typeof perQuery === "number"
      ? Math.max(LEAST_BLOCK, 2 ** Math.floor(Math.log2(SCORES_PER_BLOCK / Math.max(perQuery, 1))))
      : SYMBOLIC_BLOCK;
  if (typeof queries !== "number") return Math.min(block, SYMBOLIC_BLOCK);
  const isSmall = queries <= block || (typeof perQuery === "number" && perQuery * queries <= MOST_WHOLE_SCORES);
  return isSmall ? undefined : block;
}

/** The value still comes from the op itself, which devices fuse. */
export const attentionDerivative: DerivativeRule<Attention> = (_, site, op) => {
  const block = blockSize(site.outputs[0].shape.dims, site.inputs[1].shape.dims.at(-2)!);
  return site.through((g, inputs) => [
    block ? attendInBlocks(g, inputs, op, block, site.transforms) : attend(g, inputs, op),
  ]);
};
