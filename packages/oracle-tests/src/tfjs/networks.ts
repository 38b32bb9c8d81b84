import * as tf from "@tensorflow/tfjs-core";
import { type Draw, type Ours, type Row, type Rows, reals, type Theirs } from "./row.ts";

/** A row whose operands are in tfjs's layouts: channels last, and kernels of `[...window, inputs, outputs]`. */
function channelsLast(operands: readonly Draw[], ours: Ours, theirs: Theirs): Row {
  const relaid: Ours = (x, kernel, ...rest) => {
    const last = x.rank - 1;
    const spatial = Array.from({ length: x.rank - 2 }, (_, axis) => axis);
    const first = x.transpose([0, last, ...spatial.map((axis) => axis + 1)]);
    const result = ours(first, kernel?.transpose([last, last - 1, ...spatial]), ...rest);
    return result.transpose([0, ...spatial.map((axis) => axis + 2), 1]);
  };
  return [operands, relaid, theirs];
}

const logits = [reals([6, 37], -5, 5)];
const image = reals([2, 9, 11, 4]);
const volume = reals([1, 5, 6, 7, 3]);
const filtered = [image, reals([3, 3, 4, 5])];
const depthwise = [image, reals([3, 3, 4, 1]), reals([4])];

// biome-ignore format: one row a line
export const networkRows: Rows = {
  softmax: [logits, (x) => x.softmax(), (x) => tf.softmax(x)],
  logSoftmax: [logits, (x) => x.logSoftmax(), (x) => tf.logSoftmax(x)],
  layerNorm: [[reals([37]), reals([37]), reals([37])], (x, gain, bias) => x.layerNorm(gain, bias), (x, gain, bias) => tf.batchNorm(x, tf.tile(tf.mean(x, 0, true), [37]), tf.tile(tf.moments(x, 0, true).variance, [37]), bias, gain, 1e-5)],

  conv1d: channelsLast([reals([2, 17, 3]), reals([4, 3, 5])], (x, w) => x.conv1d(w, { stride: 2 }), (x, w) => tf.conv1d(x, w, 2, "valid")),
  conv2d: channelsLast(filtered, (x, w) => x.conv2d(w, { stride: 2, padding: 1 }), (x, w) => tf.conv2d(x, w, 2, 1)),
  "conv2d, dilated": channelsLast(filtered, (x, w) => x.conv2d(w, { dilation: 2, padding: "same" }), (x, w) => tf.conv2d(x, w, 1, "same", "NHWC", 2)),
  "conv2d, with bias and relu": channelsLast([...filtered, reals([5])], (x, w, bias) => x.conv2d(w, { bias }).relu(), (x, filter, bias) => tf.fused.conv2d({ x, filter, bias, strides: 1, pad: "valid", activation: "relu" })),
  "conv2d, depthwise": channelsLast(depthwise, (x, w) => x.conv2d(w.swapAxes(0, 1), { groups: 4 }), (x, w) => tf.depthwiseConv2d(x, w, 1, "valid")),
  "conv2d, depthwise with bias": channelsLast(depthwise, (x, w, bias) => x.conv2d(w.swapAxes(0, 1), { groups: 4, bias }), (x, filter, bias) => tf.fused.depthwiseConv2d({ x, filter, bias, strides: 1, pad: "valid" })),
  conv3d: channelsLast([volume, reals([2, 3, 2, 3, 4])], (x, w) => x.conv3d(w), (x, w) => tf.conv3d(x, w, 1, "valid")),
  convTranspose2d: channelsLast([image, reals([3, 3, 5, 4])], (x, w) => x.convTranspose2d(w, { stride: 2 }), (x, w) => tf.conv2dTranspose(x, w, [2, 19, 23, 5], 2, "valid")),
  // The conv3dTranspose of tfjs-wasm gives other values on each run, so this is the convolution that equals it.
  convTranspose3d: channelsLast([volume, reals([2, 2, 2, 4, 3])], (x, w) => x.convTranspose3d(w), (x, w) => tf.conv3d(tf.pad(x, [[0, 0], [1, 1], [1, 1], [1, 1], [0, 0]]), tf.transpose(tf.reverse(w, [0, 1, 2]), [0, 1, 2, 4, 3]), 1, "valid")),

  maxPool2d: channelsLast([image], (x) => x.maxPool2d(3, { stride: 2, padding: 1 }), (x) => tf.maxPool(x, 3, 2, 1)),
  avgPool2d: channelsLast([image], (x) => x.avgPool2d(3, { stride: 2, padding: 1, countPadding: false }), (x) => tf.avgPool(x, 3, 2, 1)),
  maxPool3d: channelsLast([volume], (x) => x.maxPool3d(2), (x) => tf.maxPool3d(x, 2, 2, "valid")),
  avgPool3d: channelsLast([volume], (x) => x.avgPool3d(2), (x) => tf.avgPool3d(x, 2, 2, "valid")),

  "resize, nearest": channelsLast([image], (x) => x.resize([14, 5]), (x) => tf.image.resizeNearestNeighbor(x, [14, 5])),
  "resize, linear": channelsLast([image], (x) => x.resize([14, 5], { mode: "linear" }), (x) => tf.image.resizeBilinear(x, [14, 5], false, true)),
  "resize, corners aligned": channelsLast([image], (x) => x.resize([14, 5], { mode: "linear", alignCorners: true }), (x) => tf.image.resizeBilinear(x, [14, 5], true)),
  flipLeftRight: [[image], (x) => x.flip(2), tf.image.flipLeftRight],
  depthToSpace: [[image], (x) => x.reshape([2, 9, 11, 2, 2]).swapAxes(2, 3).reshape([2, 18, 22, 1]), (x) => tf.depthToSpace(x, 2)],
};
