import type * as tf from "@tensorflow/tfjs-core";
import { bothLayouts, type Case, define, f32, type Input, positive } from "../case.ts";

/** tfjs has no GELU of its own. */
export const tfjsGelu = (x: tf.Tensor, { add, erf, mul }: typeof tf): tf.Tensor =>
  mul(mul(x, 0.5), add(erf(mul(x, Math.SQRT1_2)), 1));

const capitalized = (name: string): string => name[0]!.toUpperCase() + name.slice(1);

const JAX_NAMES = { add: "add", mul: "multiply", div: "divide", pow: "power" } as const;

export function binary(family: string, op: keyof typeof JAX_NAMES, detail: string, x: Input, y: Input): Case {
  return define({
    family,
    name: `${op} ${detail}`,
    inputs: { x, y },
    rlx: ({ x, y }) => x[op](y),
    onnx: ({ x, y }, g) => g.op(capitalized(op), [x, y]),
    jax: ({ x, y }, { numpy }) => numpy[JAX_NAMES[op]](x, y),
    tfjs: ({ x, y }, tf) => tf[op](x, y),
  });
}

export function elementwiseCases(n: number): Case[] {
  const size = `${n}x${n}`;
  const [matrix, positives] = [f32(n, n), positive(n, n)];
  const unary = (op: "abs" | "sqrt" | "exp" | "log" | "tanh" | "sin", input: Input): Case =>
    define({
      family: "unary",
      name: `${op} ${size}`,
      inputs: { x: input },
      rlx: ({ x }) => x[op](),
      onnx: ({ x }, g) => g.op(capitalized(op), [x]),
      jax: ({ x }, { numpy }) => numpy[op](x),
      tfjs: ({ x }, tf) => tf[op](x),
    });
  const random = {
    family: "random",
    inputs: { seed: { dtype: "i32", shape: [], range: [1, 100] } },
    random: true,
  } as const;

  return [
    ...bothLayouts(unary("abs", matrix)),
    unary("sqrt", positives),
    ...bothLayouts(unary("exp", matrix)),
    unary("log", positives),
    unary("tanh", matrix),
    unary("sin", matrix),
    define({
      family: "unary",
      name: `gelu ${size}`,
      inputs: { x: matrix },
      rlx: ({ x }) => x.gelu(),
      onnx: ({ x }, g) => g.op("Gelu", [x]),
      jax: ({ x }, { nn }) => nn.gelu(x, { approximate: false }),
      tfjs: ({ x }, tf) => tfjsGelu(x, tf),
    }),
    ...bothLayouts(binary("binary", "add", size, matrix, matrix)),
    binary("binary", "div", size, matrix, positives),
    binary("binary", "pow", size, positives, matrix),
    ...bothLayouts(binary("broadcast", "add", `row ${size}`, matrix, f32(n))),
    binary("broadcast", "mul", `column ${size}`, matrix, f32(n, 1)),
    binary("broadcast", "mul", `outer ${size}`, f32(n, 1), f32(n)),
    define({
      family: "compare",
      name: `lt ${size}`,
      inputs: { x: matrix, y: matrix },
      rlx: ({ x, y }) => x.lt(y),
      onnx: ({ x, y }, g) => g.op("Less", [x, y]),
      jax: ({ x, y }, { numpy }) => numpy.less(x, y),
      tfjs: ({ x, y }, tf) => tf.less(x, y),
    }),
    ...bothLayouts(
      define({
        family: "compare",
        name: `where ${size}`,
        inputs: { keep: { dtype: "bool", shape: [n, n], range: [0, 2] }, x: matrix, y: matrix },
        rlx: ({ keep, x, y }, { where }) => where(keep, x, y),
        onnx: ({ keep, x, y }, g) => g.op("Where", [keep, x, y]),
        jax: ({ keep, x, y }, { numpy }) => numpy.where(keep, x, y),
        tfjs: ({ keep, x, y }, tf) => tf.where(keep, x, y),
      }),
    ),
    define({
      ...random,
      name: `uniform ${size}`,
      rlx: ({ seed }, { Tensor }) => Tensor.rand([n, n], seed),
      onnx: (_, g) => g.op("RandomUniform", [], { shape: [n, n] }),
      jax: ({ seed }, { random }) => random.uniform(random.key(seed), [n, n]),
      tfjs: (_, tf) => tf.randomUniform([n, n]),
    }),
    define({
      ...random,
      name: `normal ${size}`,
      rlx: ({ seed }, { Tensor }) => Tensor.randn([n, n], seed),
      onnx: (_, g) => g.op("RandomNormal", [], { shape: [n, n] }),
      jax: ({ seed }, { random }) => random.normal(random.key(seed), [n, n]),
      tfjs: (_, tf) => tf.randomNormal([n, n]),
    }),
  ];
}
