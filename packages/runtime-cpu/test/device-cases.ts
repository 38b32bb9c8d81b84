import { Graph, isFloat, shape, storageClass } from "@rlx/ir";

/** Small whole numbers, whose sums and products are exact in any order, so that results can be compared exactly. */
export function wholeNumbers(dims, dtype = "f32", seed = 1, range = 4) {
  const kind = isFloat(dtype) && dtype !== "f64" ? Float32Array : storageClass(dtype);
  const data = new kind(dims.reduce((a, b) => a * b, 1));
  const low = dtype[0] === "u" || dtype === "bool" ? 0 : -range;
  const span = dtype === "bool" ? 2 : range - low + 1;
  let state = seed * 2654435761;
  for (let i = 0; i < data.length; i++) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const value = low + ((state >>> 8) % span);
    data[i] = dtype.endsWith("64") && dtype !== "f64" ? BigInt(value) : value;
  }
  return { dtype, shape: dims, data };
}

/** `inputs` are dims, or `[dims, dtype, range]`. `params` lists those that are params. */
export function graphOf({ inputs, build, params = [] }) {
  const g = new Graph("case");
  const tensors = inputs.map((input, i) =>
    Array.isArray(input[0]) ? wholeNumbers(input[0], input[1], i + 1, input[2]) : wholeNumbers(input, "f32", i + 1),
  );
  const values = tensors.map((tensor, i) =>
    g[params.includes(i) ? "param" : "input"](`x${i}`, shape(tensor.shape, tensor.dtype)),
  );
  g.setOutputs([build(g, ...values)].flat());
  return { graph: g, tensors, params };
}

const T = (g, x) => g.swapAxes(x, -1, -2);
const matmul = (g, a, b) => g.matmul(a, b);

/** Shapes that reach each path of each schedule. Those with `close` are not exact. */
// biome-ignore format: a table
export const CASES = {
  "map, tiled with a ragged end": { inputs: [[70_001]], build: (g, x) => g.add(g.mul(x, x), x) },
  "map, broadcast over short rows": { inputs: [[5003, 3], [3]], build: (g, x, b) => g.add(x, b) },
  "map, transposed": { inputs: [[131, 203], [203, 131]], build: (g, x, y) => g.add(T(g, x), y) },
  "map, transposed bytes": { inputs: [[[131, 203], "u8"]], build: T },
  "map, reversed and strided": { inputs: [[37, 301]], build: (g, x) => g.reverse(x, [0, 1]) },
  "map, gathered rows": { inputs: [[50, 77], [[300], "i64", 49]], build: (g, x, i) => g.gather(x, i, 0) },
  "map, gathered lanes": { inputs: [[[77, 50], "f64"], [[301], "i32", 49]], build: (g, x, i) => g.gather(x, i, 1) },
  "map, padded and joined": { inputs: [[19, 45]], build: (g, x) => g.concat([g.pad(x, [[1, 2], [0, 0]], 7), g.neg(x)], 0) },
  "row, one long sum": { inputs: [[300_007]], build: (g, x) => g.sum(x) },
  "row, column sums far apart": { inputs: [[301, 517]], build: (g, x) => g.sum(x, [0]) },
  "row, narrow column sums": { inputs: [[40_001, 3]], build: (g, x) => [g.sum(x, [0]), g.max(x, [0])] },
  "row, outer and inner axes": { inputs: [[33, 7, 129]], build: (g, x) => g.sum(x, [0, 2]) },
  "row, short rows": { inputs: [[9001, 2]], build: (g, x) => g.min(x, [1]) },
  "row, split passes": { inputs: [[2, 150_001]], build: (g, x) => [g.sub(x, g.max(x, [1], true)), g.argmax(x, 1)] },
  "row, softmax along": { inputs: [[67, 1031]], build: (g, x) => g.softmax(x, 1), close: true },
  "row, softmax across": { inputs: [[67, 131]], build: (g, x) => g.softmax(x, 0), close: true },
  "row, pooling": { inputs: [[2, 5, 23, 41]], build: (g, x) => g.maxPool2d(x, 3, { stride: 2, padding: 1 }) },
  "contraction, ragged edges": { inputs: [[131, 67], [67, 203]], build: matmul },
  "contraction, several depth blocks": { inputs: [[23, 1201], [1201, 37], [37]], build: (g, a, b, c) => g.relu(g.add(g.matmul(a, b), c)) },
  "contraction, transposed operands": { inputs: [[70, 301], [275, 70]], build: (g, a, b) => g.matmul(T(g, a), T(g, b)) },
  "contraction, transposed result": { inputs: [[53, 31], [31, 47]], build: (g, a, b) => T(g, g.matmul(a, b)) },
  "contraction, packed weights": { inputs: [[2, 13, 601], [2, 75, 601]], params: [1], build: (g, a, b) => g.matmul(a, T(g, b)) },
  "contraction, a vector and packed weights": { inputs: [[1, 130], [130, 210]], params: [1], build: matmul },
  "contraction, a vector": { inputs: [[1, 530], [530, 210]], build: matmul },
  "contraction, tiny batches": { inputs: [[3001, 2, 3], [3001, 3, 2]], build: matmul },
  ...Object.fromEntries(["f64", "i64", "i32", "u8", "bf16", "f16"].map((dtype) => [
    `contraction, ${dtype}`, { inputs: [[[29, 45], dtype], [[45, 71], dtype]], build: matmul },
  ])),
  "contraction, convolution": { inputs: [[2, 70, 9, 11], [37, 70, 3, 3]], params: [1], build: (g, x, w) => g.conv2d(x, w, { padding: 1 }) },
  "contraction, a channels-last conv net": { inputs: [[2, 3, 13, 14], [20, 3, 3, 3], [20, 1, 3, 3], [20, 20, 3, 3]], params: [2], build: (g, x, a, b, c) => {
    const first = g.relu(g.conv2d(x, a, { padding: 1 }));
    const second = g.conv2d(g.clamp(g.conv2d(first, b, { padding: 1, groups: 20 }), -6, 6), c, { padding: 1 });
    return [g.maxPool2d(g.concat([g.add(first, second), first], 1), 3, { stride: 2 }), g.sum(second, [2, 3])];
  } },
  "contraction, Winograd with a residual": { inputs: [[2, 3, 10, 12], [35, 3, 1, 1], [64, 35, 3, 3], [64], [64, 64, 3, 3]], params: [2, 4], build: (g, x, lift, a, bias, b) => {
    const first = g.clamp(g.conv2d(g.conv2d(x, lift), a, { padding: 1, bias }), -9, 9);
    return g.add(g.conv2d(first, b, { padding: 1 }), first);
  } },
  "contraction, a vector and a large weight": { inputs: [[1, 600], [600, 450]], params: [1], build: matmul },
  "row, every other element": { inputs: [[[3, 9, 131], "i32"]], build: (g, x) => g.maxPool2d(x, 2) },
  "contraction, grouped bytes": { inputs: [[[1, 6, 19, 21], "i8"], [[40, 3, 3, 2], "i8"]], build: (g, x, w) => g.conv2d(x, w, { groups: 2, stride: 2 }) },
  "attention, causal": { inputs: [[2, 131, 9], [2, 250, 9], [2, 250, 11]], build: (g, q, k, v) => g.attention(q, k, v, { causal: true }), close: true },
  "attention, deep enough to turn": { inputs: [[2, 37, 22], [2, 19, 22], [2, 19, 35]], build: (g, q, k, v) => g.attention(q, k, v), close: true },
  "attention, window": { inputs: [[1, 275, 8]], build: (g, x) => g.attention(x, x, x, { causal: true, window: 20 }), close: true },
  "attention, one query and a mask": { inputs: [[4, 1, 16], [2, 133, 16], [[133], "bool"]], build: (g, q, k, mask) => g.attention(q, k, k, { mask, keyLength: 130 }), close: true },
  "attention, decoding with a window": { inputs: [[3, 1, 32], [3, 700, 32], [3, 700, 144], [700]], build: (g, q, k, v, mask) => g.attention(q, k, v, { causal: true, window: 600, mask, keyLength: 690 }), close: true },
  "attention, two queries in halves": { inputs: [[[2, 2, 16], "f16"], [[2, 300, 16], "f16"]], build: (g, q, k) => g.cast(g.gt(g.attention(q, k, k, { causal: true, scale: 0 }), g.like(q, 0.0001)), "f32") },
  "cumulative, along": { inputs: [[33, 1031]], build: (g, x) => g.cumsum(x, 1) },
  "cumulative, across": { inputs: [[[33, 2101], "i32"]], build: (g, x) => g.cumsum(x, 0) },
  "scatter, rows": { inputs: [[40, 531], [[97, 1], "i32", 39], [97, 531]], build: (g, x, i, u) => g.scatterNd(x, i, u, "add") },
  "scatter, lanes": { inputs: [[31, 40], [[31, 97], "i64", 39], [31, 97]], build: (g, x, i, u) => g.scatterElements(x, i, u, 1) },
  "sort": { inputs: [[[37, 531], "f32", 100]], build: (g, x) => [g.argsort(x, 1), g.sort(x, 0)] },
};
