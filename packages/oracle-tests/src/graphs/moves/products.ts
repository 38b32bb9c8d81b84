import { type Dim, type DType, dims, ShapeError, type Value } from "@rlx/ir";
import { type Filler, isNumeric, type Move, type Moves, type Sketch } from "../sketch.ts";
import { maps } from "./elementwise.ts";
import { view } from "./views.ts";

/** The multiply-adds of one op, for each element that the scale allows a tensor. */
const WORK_PER_ELEMENT = 40;

/** The most that one more factor of an op's work may be. */
const workLeft = (g: Sketch, factors: readonly Dim[]): number =>
  (g.scale.mostElements * WORK_PER_ELEMENT) / Math.max(g.most(...factors), 1);

/** What a contraction's kernel can take in: elementwise ops and views, some of whose values others use too. */
function epilogue(g: Sketch, product: Value): Value[] {
  const values = [product];
  for (let step = g.random.integer(0, 3); step > 0; step--) {
    const last = values.at(-1)!;
    values.push(g.random.chance(0.25) ? view(g, last) : maps(g, last, 2));
  }
  return values.filter((value) => value === values.at(-1) || g.random.chance(0.25));
}

const matmul: Move = (g, x) => {
  const { random } = g;
  const given = g.as(x, isNumeric);
  const { dims: sizes, dtype, rank } = given.shape;
  if (rank === 0) throw new ShapeError("a scalar has no rows");
  const isLeft = random.chance(0.65);
  const depthAxis = isLeft || rank === 1 ? -1 : -2;
  const depth = sizes.at(depthAxis)!;
  if (random.chance(0.08)) {
    const vector = g.operand([depth], dtype);
    return epilogue(g, isLeft ? g.matmul(given, vector) : g.matmul(vector, given));
  }
  const others = sizes.toSpliced(depthAxis, 1);
  const batch = random.chance(0.5) ? [] : rank <= 2 ? [random.integer(1, 3)] : g.broadcastable(sizes.slice(0, -2));
  const larger = g.most(...others) > g.most(...batch, depth) ? others : [...batch, depth];
  const width = g.size(larger, workLeft(g, sizes));
  const other = g.operand([...batch, ...(isLeft ? [depth, width] : [width, depth])], dtype);
  return epilogue(g, isLeft ? g.matmul(given, other) : g.matmul(other, given));
};

const gram: Move = (g, x) => {
  const y = g.as(x, isNumeric);
  if (y.shape.rank < 2 || g.most(...y.shape.dims.slice(-2, -1)) > workLeft(g, y.shape.dims)) {
    throw new ShapeError("there is no matrix of a fitting size");
  }
  return epilogue(g, g.matmul(y, g.swapAxes(y, -1, -2)));
};

/** `x` if it is `[batch, channels, ...spatial]`, or else new data that is. */
function imageFrom(g: Sketch, x: Value, dtype: DType): { image: Value; spatial: 1 | 2 | 3 } {
  const fits = x.shape.rank >= 3 && x.shape.rank <= 5 && typeof x.shape.dims[1] === "number" && g.random.chance(0.6);
  const spatial = (fits ? x.shape.rank - 2 : g.random.oneOf([1, 2, 2, 2, 3])) as 1 | 2 | 3;
  if (fits) return { image: g.cast(x, dtype), spatial };
  const leading = [g.size([], 3), g.fixedSize([6 ** spatial], 70)];
  const extents: Dim[] = [];
  while (extents.length < spatial) {
    const beside = [...leading, ...extents, 3 ** (spatial - extents.length)];
    extents.unshift(dims.add(g.size(beside), g.random.integer(0, 2)));
  }
  return { image: g.fresh([...leading, ...extents], dtype), spatial };
}

const convolve: Move = (g, x) => {
  const { random } = g;
  const dtype = g.dtype(isNumeric);
  const { image, spatial } = imageFrom(g, x, dtype);
  const perAxis = (...options: number[]) => Array.from({ length: spatial }, () => random.oneOf(options));
  const channels = image.shape.dims[1] as number;
  const groups = random.oneOf([1, 1, 1, 2, 3, channels].filter((count) => count > 0 && channels % count === 0));
  const kernel = perAxis(1, 1, 2, 3, 3, 3, 5);
  const beside = image.shape.dims.with(1, groups);
  const perGroup = g.fixedSize(beside, workLeft(g, [...image.shape.dims, ...kernel]));
  const options = {
    ...{ groups, stride: perAxis(1, 1, 1, 2, 3), dilation: perAxis(1, 1, 1, 2) },
    padding: kernel.map((size) => [random.integer(0, size - 1), random.integer(0, size - 1)] as const),
    bias: random.chance(0.5) ? g.operand([groups * perGroup], dtype) : undefined,
  };
  if (random.chance(0.75)) {
    const weight = g.fresh([groups * perGroup, channels / groups, ...kernel], dtype);
    return epilogue(g, g[`conv${spatial}d`](image, weight, options));
  }
  const outputPadding = options.stride.map((stride) => random.integer(0, stride - 1));
  const weight = g.fresh([channels, perGroup, ...kernel], dtype);
  return epilogue(g, g[`convTranspose${spatial}d`](image, weight, { ...options, outputPadding }));
};

const pool: Move = (g, x) => {
  const { random } = g;
  const y = g.floats(x);
  const { image, spatial } = imageFrom(g, y, y.shape.dtype);
  const perAxis = (low: number, high: number) => Array.from({ length: spatial }, () => random.integer(low, high));
  if (random.chance(0.3)) {
    const mode = random.oneOf(["nearest", "linear"]);
    return g.resize(image, perAxis(1, 9), { mode, alignCorners: mode === "linear" && random.chance(0.5) });
  }
  const sizes = perAxis(1, 3);
  const options = { stride: perAxis(1, 3), padding: sizes.map((size) => random.integer(0, size >> 1)) };
  return g[`${random.oneOf(["max", "avg"])}Pool${spatial}d`](image, sizes, options);
};

function maskFor(g: Sketch, scores: readonly Dim[], dtype: DType): Value | undefined {
  const sizes = g.broadcastable(scores);
  const hiding: Filler = (random) => () => (random.chance(0.3) ? -Infinity : random.integer(-8, 8) / 4);
  const kind = g.random.oneOf(["none", "none", "none", "bool", "added", "hiding"]);
  if (kind === "none") return undefined;
  return kind === "hiding" ? g.fresh(sizes, dtype, hiding) : g.fresh(sizes, kind === "bool" ? "bool" : dtype);
}

function keyLengthFor(g: Sketch, keys: Dim): Dim | Value | undefined {
  if (g.random.chance(0.65)) return undefined;
  if (g.random.chance(0.3)) return g.random.integer(0, g.least(keys));
  return g.source([], "i32", (random, sizes) => () => random.integer(0, dims.evaluate(keys, sizes)));
}

const attend: Move = (g, x) => {
  const { random } = g;
  const given = g.floats(x);
  const { dtype, rank } = given.shape;
  const reuses = rank >= 2 && g.most(given.shape.dims.at(-1)!) <= 130 && random.chance(0.5);
  const leading = random.oneOf([[], [1], [2], [4], [6], [2, 2], [g.size([], 3), 3]]);
  const ownDepth = g.fixedSize([...leading, 4], 130);
  const q = reuses ? given : g.fresh([...leading, g.size([...leading, ownDepth], 300), ownDepth], dtype);
  const [batch, queries, depth] = [q.shape.dims.slice(0, -2), q.shape.dims.at(-2)!, q.shape.dims.at(-1)!];

  const heads = batch.at(-1);
  const keyHeads = heads === undefined ? undefined : (dims.divideExactly(heads, random.oneOf([1, 1, 2, 3])) ?? heads);
  const keyBatch = batch.map((size, axis) => (random.chance(0.15) ? 1 : axis === batch.length - 1 ? keyHeads! : size));
  const longer = g.most(queries) > g.most(depth) ? queries : depth;
  const keys = g.size([...batch, longer], workLeft(g, q.shape.dims));
  const valueDepth = random.chance(0.6)
    ? depth
    : g.size([...batch, g.most(keys) > g.most(queries) ? keys : queries], 130);
  const k = g.operand([...keyBatch, keys, depth], dtype);
  const v = g.operand([...keyBatch, keys, valueDepth], dtype);
  return g.attention(q, k, v, {
    causal: random.chance(0.45),
    window: random.chance(0.3) ? random.oneOf([0, 1, 3, 16, 50, 130]) : undefined,
    scale: random.chance(0.3) || typeof depth !== "number" ? random.oneOf([0.125, 0.3, -0.25, 1]) : undefined,
    mask: maskFor(g, [...batch, queries, keys], dtype),
    keyLength: keyLengthFor(g, keys),
  });
};

/** Layers in a row keep the channels last, through whatever lies between them. */
const layers: Move = (g, x) => {
  const outputs = [convolve(g, x)].flat();
  for (let more = g.random.integer(1, 2); more > 0; more--) {
    const last = outputs.at(-1)!;
    const joined = g.random.chance(0.3) && last.shape.rank > 1 ? g.concat([last, g.reverse(last, -1)], 1) : last;
    outputs.push(...[g.random.oneOf([convolve, pool])(g, joined)].flat());
  }
  return outputs.filter((value) => value === outputs.at(-1) || g.random.chance(0.2));
};

/** A few queries on whole vectors of depth, as in decoding. */
const decode: Move = (g, x) => {
  const { dtype } = g.floats(x).shape;
  return attend(g, g.fresh([2, g.random.integer(1, 3), g.random.oneOf([16, 32, 48])], dtype));
};

/** Attention as exporters write it. */
const attendByHand: Move = (g, x) => {
  const { random } = g;
  const { dtype } = g.floats(x).shape;
  const [queries, keys, depth] = [dims.add(g.size([2, 8], 40), 7), g.size([2, 40], 130), random.integer(1, 8)];
  const [q, k, v] = [queries, keys, keys].map((length) => g.operand([2, length, depth], dtype));
  let scores = g.div(g.matmul(q!, g.swapAxes(k!, 1, 2)), g.constant(3, dtype));
  const mask = maskFor(g, [2, queries, keys], dtype);
  if (mask)
    scores = mask.shape.dtype === "bool" ? g.where(mask, scores, g.like(scores, -Infinity)) : g.add(mask, scores);
  const weights = g.softmax(scores);
  return g.matmul(random.chance(0.5) ? g.where(g.isNaN(weights), g.like(weights, 0), weights) : weights, v!);
};

const rope: Move = (g, x) => {
  const y = g.floats(x);
  const table = y.shape.dims
    .slice(-2)
    .map((size, axis, all) => (axis === all.length - 1 ? dims.floorDiv(size, 2) : size));
  const [cos, sin] = [g.fresh(table, y.shape.dtype), g.fresh(table, y.shape.dtype)];
  return g.rope(y, cos, sin, { interleaved: g.random.chance(0.5) });
};

export const productMoves: Moves = {
  matmul: [12, matmul],
  gram: [1, gram],
  convolve: [4, convolve],
  pool: [2, pool],
  attend: [5, attend],
  layers: [2, layers],
  decode: [1.5, decode],
  attendByHand: [1.5, attendByHand],
  rope: [0.7, rope],
};
