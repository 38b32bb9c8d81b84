import type * as tf from "@tensorflow/tfjs-core";
import { bothLayouts, type Case, define, f32, type Input, sizeOf } from "../case.ts";

const [HEADS, HEAD_SIZE] = [4, 64];

const masks = new Map<number, tf.Tensor>();

/** tfjs has no attention of its own. A user would make the mask once, so this does too. */
export function tfjsAttention(q: tf.Tensor, k: tf.Tensor, v: tf.Tensor, causal: boolean, library: typeof tf) {
  const { add, buffer, keep, matMul, mul, softmax } = library;
  const [length, headSize] = q.shape.slice(-2) as [number, number];
  const scores = matMul(mul(q, headSize ** -0.5), k, false, true);
  if (causal && !masks.has(length)) {
    const mask = buffer([length, length]);
    for (let row = 0; row < length; row++) mask.values.fill(-1e9, row * length + row + 1, (row + 1) * length);
    masks.set(length, keep(mask.toTensor()));
  }
  return matMul(softmax(causal ? add(scores, masks.get(length)!) : scores), v);
}

export function product(name: string, x: Input, y: Input): Case {
  const columns = y.shape.length > 1 ? y.shape.at(-1)! : 1;
  return define({
    family: "product",
    name: `${name} ${x.shape.join("x")} by ${y.shape.join("x")}`,
    inputs: { x, y },
    flops: x.dtype === "f32" ? 2 * sizeOf(x.shape) * columns : undefined,
    rlx: ({ x, y }) => x.matmul(y),
    onnx: ({ x, y }, g) => g.op("MatMul", [x, y]),
    jax: ({ x, y }, { numpy }) => numpy.matmul(x, y),
    tfjs: ({ x, y }, tf) => (x.rank === 1 || y.rank === 1 ? tf.dot(x, y) : tf.matMul(x, y)),
  });
}

function attention(name: "full" | "causal" | "decoding", keys: number): Case {
  const [causal, queries] = [name === "causal", name === "decoding" ? 1 : keys];
  const heads = (length: number): Input => f32(1, HEADS, length, HEAD_SIZE);
  return define({
    family: "attention",
    name: `${name} ${HEADS}x${queries}x${keys}x${HEAD_SIZE}`,
    inputs: { q: heads(queries), k: heads(keys), v: heads(keys) },
    flops: (causal ? 2 : 4) * HEADS * queries * keys * HEAD_SIZE,
    rlx: ({ q, k, v }) => q.attention(k, v, { causal }),
    onnx: ({ q, k, v }, g) => g.op("Attention", [q, k, v], { is_causal: Number(causal) }),
    // It wants the length before the heads, so each head is passed as a batch with one head.
    jax: ({ q, k, v }, { nn }) => {
      const asBatches = (x: typeof q) => x.reshape([HEADS, -1, 1, HEAD_SIZE]);
      return nn.dotProductAttention(asBatches(q), asBatches(k), asBatches(v), { isCausal: causal });
    },
    tfjs: ({ q, k, v }, tf) => tfjsAttention(q, k, v, causal, tf),
  });
}

function einsum(spec: string, ...operands: Input[]): Case {
  return define({
    family: "einsum",
    name: `${spec} ${operands[0]!.shape.join("x")}`,
    inputs: Object.fromEntries(operands.map((operand, i) => [`x${i}`, operand])),
    rlx: (inputs, { einsum }) => einsum(spec, ...Object.values(inputs)),
    onnx: (inputs, g) => g.op("Einsum", Object.values(inputs), { equation: spec }),
    jax: (inputs, { numpy }) => numpy.einsum(spec, ...Object.values(inputs)),
    // Its Wasm backend has no kernel for tf.einsum.
  });
}

export function productCases(n: number): Case[] {
  const [half, quarter] = [n / 2, n / 4];
  return [
    ...bothLayouts(product("matrix-vector", f32(n, n), f32(n))),
    product("vector-matrix", f32(n), f32(n, n)),
    product("dot", f32(n * n), f32(n * n)),
    product("batched", f32(8, quarter, quarter), f32(8, quarter, quarter)),
    product("batched", f32(4 * n, 8, 8), f32(4 * n, 8, 8)),
    define({
      family: "product",
      name: `dense with bias and relu ${half}x${half}`,
      inputs: { x: f32(half, half), w: f32(half, half), bias: f32(half) },
      flops: 2 * half ** 3,
      rlx: ({ x, w, bias }) => x.matmul(w).add(bias).relu(),
      onnx: ({ x, w, bias }, g) => g.op("Relu", [g.op("Gemm", [x, w, bias])]),
      jax: ({ x, w, bias }, { nn, numpy }) => nn.relu(numpy.matmul(x, w).add(bias)),
      tfjs: ({ x, w, bias }, tf) => tf.fused.matMul({ a: x, b: w, bias, activation: "relu" }),
    }),
    attention("full", half),
    attention("causal", half),
    attention("decoding", 2 * n),
    einsum("bqhd,bkhd->bhqk", f32(2, quarter, 4, 32), f32(2, quarter, 4, 32)),
    einsum("ij,jk,kl->il", f32(half, half), f32(half, half), f32(half, 8)),
  ];
}
