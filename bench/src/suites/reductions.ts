import type * as jax from "@jax-js/jax";
import type * as tf from "@tensorflow/tfjs-core";
import { bothLayouts, type Case, define, f32, type Input, positive } from "../case.ts";

const EPSILON = 1e-5;

/** Along rows, whose elements are adjacent; across them; or over everything. */
const AXES = { along: [1], across: [0], all: [0, 1] };

type Direction = keyof typeof AXES;

/** tfjs has no layer norm of its own. */
export function tfjsLayerNorm(x: tf.Tensor, gain: tf.Tensor, { add, mean, mul, rsqrt, square, sub }: typeof tf) {
  const centred = sub(x, mean(x, -1, true));
  return mul(mul(centred, rsqrt(add(mean(square(centred), -1, true), EPSILON))), gain);
}

export const jaxLayerNorm = (x: jax.Array, gain: jax.Array, { nn }: typeof jax): jax.Array =>
  nn.standardize(x, -1, { epsilon: EPSILON }).mul(gain);

export function reduce(op: "sum" | "max", direction: Direction, input: Input): Case {
  const axes = AXES[direction];
  return define({
    family: "reduce",
    name: `${op} ${direction} ${input.shape.join("x")}`,
    inputs: { x: input },
    // A peer that adds a million f32 one by one keeps about three digits.
    tolerance: input.dtype === "f32" && direction === "all" ? 1e-3 : undefined,
    rlx: ({ x }) => x[op](axes),
    onnx: ({ x }, g) => g.op(op === "sum" ? "ReduceSum" : "ReduceMax", [x, g.integers(...axes)], { keepdims: 0 }),
    jax: ({ x }, { numpy }) => numpy[op](x, axes),
    tfjs: ({ x }, tf) => tf[op](x, axes),
  });
}

export const sum = (n: number, direction: Direction): Case => reduce("sum", direction, positive(n, n));

export function softmax(n: number): Case {
  return define({
    family: "norm",
    name: `softmax ${n}x${n}`,
    inputs: { x: f32(n, n) },
    rlx: ({ x }) => x.softmax(),
    onnx: ({ x }, g) => g.op("Softmax", [x]),
    jax: ({ x }, { nn }) => nn.softmax(x),
    tfjs: ({ x }, tf) => tf.softmax(x),
  });
}

export function reductionCases(n: number): Case[] {
  const size = `${n}x${n}`;
  const matrix = f32(n, n);
  const byDirection = (["along", "across"] as const).flatMap((direction) => {
    const axis = AXES[direction][0]!;
    return [
      reduce("max", direction, matrix),
      define({
        family: "argmax",
        name: `${direction} ${size}`,
        inputs: { x: matrix },
        rlx: ({ x }) => x.argmax(axis),
        onnx: ({ x }, g) => g.op("ArgMax", [x], { axis, keepdims: 0 }),
        jax: ({ x }, { numpy }) => numpy.argmax(x, axis),
        tfjs: ({ x }, tf) => tf.argMax(x, axis),
      }),
      define({
        family: "scan",
        name: `cumsum ${direction} ${size}`,
        inputs: { x: matrix },
        rlx: ({ x }) => x.cumsum(axis),
        onnx: ({ x }, g) => g.op("CumSum", [x, g.integers(axis)]),
        jax: ({ x }, { numpy }) => numpy.cumsum(x, axis),
        tfjs: ({ x }, tf) => tf.cumsum(x, axis),
      }),
    ];
  });
  return [
    ...bothLayouts(sum(n, "along")),
    sum(n, "across"),
    ...bothLayouts(sum(n, "all")),
    ...byDirection,
    ...bothLayouts(softmax(n)),
    define({
      family: "norm",
      name: `layerNorm ${size}`,
      inputs: { x: matrix, gain: f32(n) },
      rlx: ({ x, gain }) => x.layerNorm(gain),
      onnx: ({ x, gain }, g) => g.op("LayerNormalization", [x, gain]),
      jax: ({ x, gain }, jax) => jaxLayerNorm(x, gain, jax),
      tfjs: ({ x, gain }, tf) => tfjsLayerNorm(x, gain, tf),
    }),
    define({
      family: "norm",
      name: `rmsNorm ${size}`,
      inputs: { x: matrix, gain: f32(n) },
      rlx: ({ x, gain }) => x.rmsNorm(gain),
      onnx: ({ x, gain }, g) => g.op("RMSNormalization", [x, gain]),
      jax: ({ x, gain }, { numpy }) =>
        x.ref.div(numpy.sqrt(numpy.square(x).mean(-1, { keepdims: true }).add(EPSILON))).mul(gain),
      tfjs: ({ x, gain }, tf) => tf.mul(tf.mul(x, tf.rsqrt(tf.add(tf.mean(tf.square(x), -1, true), EPSILON))), gain),
    }),
  ];
}
