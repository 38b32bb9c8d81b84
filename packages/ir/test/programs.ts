import { type Builder, type Dim, dims, type Graph, type Operand, shape } from "../src/index.ts";

/** Builds something from an f32 `x` of `[batch, 2, length, 4]`, where the length is 4 or more. */
type Program = <V extends Operand>(g: Builder<V>, x: V, length: Dim) => V;

const weights = <V extends Operand>(g: Builder<V>, sizes: number[]): V => g.randn(g.constant(7n), sizes);
const lastIndices = <V extends Operand>(g: Builder<V>, x: V): V => g.argmax(x, -1, true);

/** Programs that between them use every family of ops, and are valid for symbolic sizes. */
export const programs: Record<string, Program> = {
  activations: (g, x) => g.leakyRelu(g.elu(g.gelu(x), 0.5), -0),
  statistics: (g, x) => g.add(g.var(x, [0, 2]), g.logsumexp(g.cumsum(x, 2), [0, 2])),
  truth: (g, x) => g.all(g.gt(x, g.like(x, -1.5)), 2),
  integerMean: (g, x) => g.mean(g.cast(x, "i16"), 2),
  order: (g, x) => g.topk(g.sort(x, 2), 3, 2).values,
  reshape: (g, x) => g.reshape(g.concat([x, x, g.narrow(x, 2, -1, 1)], 2), [-1, 8]),
  slices: (g, x, length) => g.reverse(g.narrow(x, 2, 1, dims.floorDiv(length, 2)), [0, 2]),
  pieces: (g, x) => g.stack(g.chunk(g.tile(x, [2, 1]), 2, 2), 1),
  roll: (g, x) => g.roll(x, -9, 2),
  pad: (g, x) =>
    g.pad(
      g.pad(
        x,
        [
          [0, 0],
          [0, 0],
          [2, 3],
          [0, 0],
        ],
        "reflect",
      ),
      [
        [1, 0],
        [0, 0],
        [0, 1],
        [0, 0],
      ],
      5,
    ),
  triangle: (g, x) => g.tril(g.matmul(x, g.swapAxes(x, 2, 3)), 1),
  gather: (g, x) => g.gather(x, g.argsort(g.sum(x, [0, 1, 3])), 2),
  elements: (g, x) => g.scatterElements(x, lastIndices(g, x), g.gatherElements(x, lastIndices(g, x), 3), 3, "add"),
  coordinates: (g, x) => g.gatherNd(x, lastIndices(g, x), 2),
  rows: (g, x) => g.scatterNd(x, g.full([1], -1, "i32"), g.sum(x, 0), "max"),
  oneHot: (g, x, length) => g.oneHot(g.argmin(x, 2), length),
  cache: (g, x) => g.updateSlice(x, g.narrow(x, 2, g.constant(1n), 2), 2, -2),
  norms: (g, x) => g.crossEntropy(g.layerNorm(g.softmax(x, 2), weights(g, [4])), g.argmax(x, 3)),
  attention: (g, x, length) =>
    g.attention(g.concat([x, x], 1), x, x, { causal: true, window: 2, keyLength: dims.sub(length, 1) }),
  rope: (g, x) => g.rope(x, g.cos(g.narrow(x, 3, 0, 2)), g.sin(g.narrow(x, 3, 0, 2))),
  conv: (g, x) => g.conv2d(x, weights(g, [3, 2, 3, 3]), { stride: 2, padding: 1, bias: weights(g, [3]) }),
  depthwise: (g, x) => g.conv2d(x, weights(g, [2, 1, 3, 1]), { groups: 2 }),
  transposedConv: (g, x) => g.convTranspose2d(x, weights(g, [2, 3, 3, 3]), { stride: 2, padding: 1, outputPadding: 1 }),
  pooling: (g, x) => g.avgPool2d(g.maxPool2d(x, 2), 2, { padding: 1, countPadding: false }),
  resize: (g, x, length) => g.resize(g.resize(x, [dims.mul(length, 2), 3]), [5, length], { mode: "linear" }),
  random: (g, x, length) => g.add(g.categorical(x, g.constant(1n)), g.randInt(g.constant(2n), [length], -5n, 5n)),
};

/** Builds a program into `graph`, with symbols for the batch and the length. */
export function dynamic(graph: Graph, program: Program): Graph {
  graph.setOutputs([program(graph, graph.input("x", shape(["batch", 2, "length", 4])), "length")]);
  return graph;
}
