import { cat, einsum, stack, Tensor } from "@rlx/tensor";
import * as tf from "@tensorflow/tfjs-core";
import { flags, listed, type Rows, reals, wholes } from "./row.ts";

const block = [reals([4, 6, 19])];
const twoBlocks = [...block, ...block];
const nearOne = [reals([4, 6, 19], 0.5, 1.5)];
const tied = [wholes([4, 6, 19], 0, 5)];
const rows = listed("i32", [3, 0, 2], [3, 1]);
const widths = (): [number, number][] => [0, 2, 3].map((before) => [before, 1]);

/** Constructors, reductions, layout, indexing and products. Indices and integer sums are i32 in tfjs. */
// biome-ignore format: one row a line
export const arrayRows: Rows = {
  full: [[], () => Tensor.full([3, 5], 1.5), () => tf.fill([3, 5], 1.5)],
  zeros: [block, (x) => Tensor.zeros(x.shape), tf.zerosLike],
  ones: [block, (x) => Tensor.ones(x.shape), tf.onesLike],
  eye: [[], () => Tensor.eye(5), () => tf.eye(5)],
  arangeStep: [[], () => Tensor.arangeStep(9, -4, -1.5), () => tf.range(9, -4, -1.5)],
  linspace: [[], () => Tensor.arange(9).div(4).sub(1), () => tf.linspace(-1, 1, 9)],
  diag: [[reals([7])], (x) => Tensor.eye(7).mul(x), tf.diag],

  sum: [block, (x) => x.sum([0, 2]), (x) => tf.sum(x, [0, 2])],
  "sum, everything": [nearOne, (x) => x.sum(), (x) => tf.sum(x)],
  mean: [block, (x) => x.mean(1, true), (x) => tf.mean(x, 1, true)],
  prod: [nearOne, (x) => x.prod(-1), (x) => tf.prod(x, -1)],
  max: [block, (x) => x.max(0), (x) => tf.max(x, 0)],
  min: [block, (x) => x.min([1, 2]), (x) => tf.min(x, [1, 2])],
  var: [block, (x) => x.var(2), (x) => tf.moments(x, 2).variance],
  norm: [block, (x) => x.norm(1), (x) => tf.norm(x, 2, 1)],
  logsumexp: [block, (x) => x.logsumexp(2), (x) => tf.logSumExp(x, 2)],
  any: [[flags([9, 7], 0.1)], (x) => x.any(1), (x) => tf.any(x, 1)],
  all: [[flags([9, 7], 0.9)], (x) => x.all(0), (x) => tf.all(x, 0)],
  argmax: [tied, (x) => x.argmax(2).cast("i32"), (x) => tf.argMax(x, 2)],
  argmin: [tied, (x) => x.argmin(1).cast("i32"), (x) => tf.argMin(x, 1)],
  cumsum: [block, (x) => x.cumsum(1), (x) => tf.cumsum(x, 1)],
  cumprod: [nearOne, (x) => x.cumprod(2), (x) => tf.cumprod(x, 2)],
  sort: [block, (x) => x.sort(-1, { descending: true }), (x) => tf.topk(x, 19).values],
  "topk values": [block, (x) => x.topk(5).values, (x) => tf.topk(x, 5).values],
  "topk indices": [tied, (x) => x.topk(5).indices.cast("i32"), (x) => tf.topk(x, 5).indices],

  reshape: [block, (x) => x.reshape([-1, 8]), (x) => tf.reshape(x, [-1, 8])],
  transpose: [block, (x) => x.transpose([2, 0, 1]), (x) => tf.transpose(x, [2, 0, 1])],
  unsqueeze: [block, (x) => x.unsqueeze(1), (x) => tf.expandDims(x, 1)],
  squeeze: [[reals([3, 1, 5])], (x) => x.squeeze(), (x) => tf.squeeze(x)],
  broadcastTo: [[reals([3, 1])], (x) => x.broadcastTo([2, 3, 5]), (x) => tf.broadcastTo(x, [2, 3, 5])],
  tile: [block, (x) => x.tile([2, 1, 3]), (x) => tf.tile(x, [2, 1, 3])],
  flip: [block, (x) => x.flip([0, 2]), (x) => tf.reverse(x, [0, 2])],
  narrow: [block, (x) => x.narrow(2, 3, 11), (x) => tf.slice(x, [0, 0, 3], [-1, -1, 11])],
  slice: [block, (x) => x.slice([1, 4, 2], [5, 0, -2], [2, 17, 3]), (x) => tf.stridedSlice(x, [1, 5, 2], [4, 0, 17], [2, -2, 3])],
  select: [block, (x) => x.select(1, 4), (x) => tf.unstack(x, 1)[4]!],
  split: [block, (x) => x.split([4, 9, 6], 2)[1]!, (x) => tf.split(x, [4, 9, 6], 2)[1]!],
  cat: [twoBlocks, (...xs) => cat(xs, 1), (...xs) => tf.concat(xs, 1)],
  stack: [twoBlocks, (...xs) => stack(xs, 2), (...xs) => tf.stack(xs, 2)],
  pad: [block, (x) => x.pad(widths(), 7), (x) => tf.pad(x, widths(), 7)],
  "pad, reflecting": [block, (x) => x.pad(widths(), "reflect"), (x) => tf.mirrorPad(x, widths(), "reflect")],
  tril: [block, (x) => x.tril(2), (x) => tf.linalg.bandPart(x, -1, 2)],
  triu: [block, (x) => x.triu(-1), (x) => tf.linalg.bandPart(x, 1, -1)],

  gather: [[...block, wholes([2, 5], 0, 5)], (x, i) => x.gather(i, 1), (x, i) => tf.gather(x, i, 1)],
  // With batchDims, the gather of tfjs-wasm reads out of bounds.
  gatherElements: [[reals([5, 9]), wholes([5, 4], 0, 8)], (x, i) => x.gatherElements(i, 1), (x, i) => tf.gatherND(x, tf.stack([tf.broadcastTo(tf.reshape(tf.range(0, 5, 1, "int32"), [5, 1]), [5, 4]), i], 2))],
  gatherNd: [[...block, wholes([7, 2], 0, 3)], (x, i) => x.gatherNd(i), tf.gatherND],
  scatterNd: [[reals([5, 9]), rows, reals([3, 9])], (x, i, y) => x.scatterNd(i, y), tf.tensorScatterUpdate],
  "scatterNd, adding": [[wholes([9, 1], 0, 3), reals([9, 5])], (i, y) => Tensor.zeros([4, 5]).scatterNd(i, y, "add"), (i, y) => tf.scatterND(i, y, [4, 5])],
  "scatterElements, adding": [[wholes([40], 0, 6), reals([40])], (i, y) => Tensor.zeros([7]).scatterElements(i, y, 0, "add"), (i, y) => tf.bincount(i, y, 7)],
  oneHot: [tied, (i) => i.oneHot(6, "i32"), (i) => tf.oneHot(i, 6)],

  matmul: [[reals([13, 37]), reals([37, 21])], (a, b) => a.matmul(b), (a, b) => tf.matMul(a, b)],
  "matmul, batched and transposed": [[reals([3, 17, 9]), reals([1, 11, 17])], (a, b) => a.swapAxes(1, 2).matmul(b.swapAxes(1, 2)), (a, b) => tf.matMul(a, b, true, true)],
  "matmul, with bias and relu": [[reals([13, 37]), reals([37, 21]), reals([21])], (a, b, bias) => a.matmul(b).add(bias).relu(), (a, b, bias) => tf.fused.matMul({ a, b, bias, activation: "relu" })],
  "matmul, vector": [[reals([13, 37]), reals([37])], (a, b) => a.matmul(b), tf.dot],
  einsum: [[reals([3, 7, 5]), reals([3, 4, 5])], (a, b) => einsum("bik,bjk->bij", a, b), (a, b) => tf.matMul(a, b, false, true)],
};
