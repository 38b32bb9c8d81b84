import type * as tf from "@tensorflow/tfjs-core";
import { type Case, constant, define, f32, type Input } from "../case.ts";

/** tfjs keeps channels last, and the others keep them second. */
const image = (channels: number, side: number): Input => ({ ...f32(1, channels, side, side), tfjsAxes: [0, 2, 3, 1] });
const tfjsResultAxes = [0, 3, 1, 2];

const rank4 = (x: tf.Tensor): tf.Tensor4D => x as tf.Tensor4D;

function conv(name: string, channels: number, side: number, size: number, stride = 1, groups = 1): Case {
  const [padding, depthwise] = [(size - 1) / 2, groups > 1];
  const weight = { ...f32(channels, channels / groups, size, size), tfjsAxes: depthwise ? [2, 3, 0, 1] : [2, 3, 1, 0] };
  const [strides, pads]: [[number, number], [number, number]] = [
    [stride, stride],
    [padding, padding],
  ];
  return define({
    family: "conv",
    name: `${name} ${channels}x${side}x${side}`,
    inputs: { x: image(channels, side), weight, bias: f32(channels) },
    flops: (2 * (channels * size * (side / stride)) ** 2) / groups,
    tfjsResultAxes,
    rlx: ({ x, weight, bias }) => x.conv2d(weight, { bias, stride, padding, groups }),
    onnx: ({ x, weight, bias }, g) =>
      g.op("Conv", [x, weight, bias], { strides, pads: [...pads, ...pads], group: groups }),
    jax: ({ x, weight, bias }, { lax }) =>
      lax
        .convGeneralDilated(x, weight, strides, [pads, pads], { featureGroupCount: groups })
        .add(bias.reshape([-1, 1, 1])),
    tfjs: ({ x, weight, bias }, { fused }) =>
      fused[depthwise ? "depthwiseConv2d" : "conv2d"]({
        x: rank4(x),
        filter: rank4(weight),
        bias,
        strides,
        pad: padding,
      }),
  });
}

/** ONNX Runtime has its blocked layout only for weights that are constant. */
function withConstantWeight(plain: Case): Case {
  const { x, weight, bias } = plain.inputs;
  const inputs = { x: x!, weight: constant(weight!), bias: constant(bias!) };
  return { ...plain, name: `${plain.name} constant weight`, inputs, forms: ["jit"] };
}

export function imageCases(n: number): Case[] {
  const [channels, side] = n < 256 ? [8, 16] : [64, 56];
  const size = `${channels}x${side}x${side}`;
  const x = image(channels, side);
  const convolutions = [
    conv("3x3", channels, side, 3),
    conv("3x3 stride 2", channels, side, 3, 2),
    conv("1x1", channels, side, 1),
    conv("depthwise 3x3", channels, side, 3, 1, channels),
  ];
  const resize = (mode: "nearest" | "linear"): Case =>
    define({
      family: "resize",
      name: `${mode} 2x ${size}`,
      inputs: { x },
      tfjsResultAxes,
      rlx: ({ x }) => x.resize([2 * side, 2 * side], { mode }),
      onnx: ({ x }, g) => g.op("Resize", [x, "", "", g.integers(1, channels, 2 * side, 2 * side)], { mode }),
      tfjs: ({ x }, { image }) =>
        image[mode === "linear" ? "resizeBilinear" : "resizeNearestNeighbor"](
          rank4(x),
          [2 * side, 2 * side],
          false,
          true,
        ),
    });

  return [
    ...convolutions,
    ...convolutions.map(withConstantWeight),
    define({
      family: "conv",
      name: `transposed 4x4 stride 2 ${channels}x${side / 2}x${side / 2}`,
      inputs: { x: image(channels, side / 2), weight: { ...f32(channels, channels, 4, 4), tfjsAxes: [2, 3, 1, 0] } },
      flops: 2 * (channels * 4 * (side / 2)) ** 2,
      tfjsResultAxes,
      rlx: ({ x, weight }) => x.convTranspose2d(weight, { stride: 2, padding: 1 }),
      onnx: ({ x, weight }, g) => g.op("ConvTranspose", [x, weight], { strides: [2, 2], pads: [1, 1, 1, 1] }),
      jax: ({ x, weight }, { lax }) => lax.convTranspose(x, weight, [2, 2], "SAME", { transposeKernel: true }),
      tfjs: ({ x, weight }, tf) => tf.conv2dTranspose(rank4(x), rank4(weight), [1, side, side, channels], 2, "same"),
    }),
    define({
      family: "pool",
      name: `max 3x3 stride 2 ${size}`,
      inputs: { x },
      tfjsResultAxes,
      rlx: ({ x }) => x.maxPool2d(3, { stride: 2 }),
      onnx: ({ x }, g) => g.op("MaxPool", [x], { kernel_shape: [3, 3], strides: [2, 2] }),
      jax: ({ x }, { lax, numpy }) => lax.reduceWindow(x, numpy.max, [3, 3], [2, 2]),
      tfjs: ({ x }, tf) => tf.maxPool(rank4(x), 3, 2, "valid"),
    }),
    define({
      family: "pool",
      name: `average 2x2 ${size}`,
      inputs: { x },
      tfjsResultAxes,
      rlx: ({ x }) => x.avgPool2d(2, { stride: 2 }),
      onnx: ({ x }, g) => g.op("AveragePool", [x], { kernel_shape: [2, 2], strides: [2, 2] }),
      jax: ({ x }, { lax, numpy }) => lax.reduceWindow(x, numpy.mean, [2, 2], [2, 2]),
      tfjs: ({ x }, tf) => tf.avgPool(rank4(x), 2, 2, "valid"),
    }),
    resize("nearest"),
    resize("linear"),
  ];
}
