import type { Tensor } from "@rlx/tensor";
import { type Case, constant, define, f32, type Input, positive } from "../case.ts";
import { tfjsGelu } from "./elementwise.ts";
import { tfjsAttention } from "./products.ts";
import { jaxLayerNorm, tfjsLayerNorm } from "./reductions.ts";

/** The character GPT's block when it writes and when it trains, and one of MiniLM's size. */
export const blockCases = (): Case[] => [block(1, 64, 128, 4), block(12, 64, 128, 4), block(1, 128, 384, 12)];

/** Stored as PyTorch does. tfjs gets it transposed, which is the only form that it hands to XNNPACK. */
function linear(inputs: number, outputs: number): Input {
  const bound = inputs ** -0.5;
  return constant({ ...f32(outputs, inputs), range: [-bound, bound], tfjsAxes: [1, 0] });
}

export function rlxBlock(
  x: Tensor,
  weight: (name: "norm1" | "qkv" | "out" | "norm2" | "up" | "down") => Tensor,
  heads: number,
): Tensor {
  const project = (input: Tensor, name: Parameters<typeof weight>[0]) => input.matmul(weight(name).transpose());
  const parts = project(x.layerNorm(weight("norm1")), "qkv").chunk(3, 2);
  const [q, k, v] = parts.map((part) => part.reshape([...x.dims.slice(0, 2), heads, -1]).swapAxes(1, 2));
  const y = x.add(project(q!.attention(k!, v!, { causal: true }).swapAxes(1, 2).flatten(2), "out"));
  return y.add(project(project(y.layerNorm(weight("norm2")), "up").gelu(), "down"));
}

function block(batch: number, length: number, width: number, heads: number): Case {
  const byHead = [batch, length, heads, width / heads];
  return define({
    family: "block",
    name: `${batch}x${length}x${width}, ${heads} heads`,
    forms: ["eager", "jit", "compile"],
    flops: batch * length * width * (24 * width + 2 * length),
    inputs: {
      x: f32(batch, length, width),
      norm1: constant(positive(width)),
      qkv: linear(width, 3 * width),
      out: linear(width, width),
      norm2: constant(positive(width)),
      up: linear(width, 4 * width),
      down: linear(4 * width, width),
    },

    rlx: ({ x, ...weights }) => rlxBlock(x, (name) => weights[name], heads),

    onnx: ({ x, norm1, qkv, out, norm2, up, down }, g) => {
      const project = (input: string, weight: string) => g.op("MatMul", [input, g.op("Transpose", [weight])]);
      const projected = project(g.op("LayerNormalization", [x, norm1]), qkv);
      const parts = g.opAll("Split", [projected], { axis: 2, num_outputs: 3 }, 3);
      const mixed = g.op("Attention", parts, { is_causal: 1, q_num_heads: heads, kv_num_heads: heads });
      const y = g.op("Add", [x, project(mixed, out)]);
      return g.op("Add", [y, project(g.op("Gelu", [project(g.op("LayerNormalization", [y, norm2]), up)]), down)]);
    },

    jax: ({ x, norm1, qkv, out, norm2, up, down }, jax) => {
      const { nn, numpy } = jax;
      const project = (input: typeof x, weight: typeof x) => numpy.dot(input, weight.transpose());
      const projected = project(jaxLayerNorm(x.ref, norm1, jax), qkv);
      const [q, k, v] = numpy.split(projected, 3, 2).map((part) => part.reshape(byHead));
      const y = x.add(project(nn.dotProductAttention(q!, k!, v!, { isCausal: true }).reshape(x.shape), out));
      return y.ref.add(project(nn.gelu(project(jaxLayerNorm(y, norm2, jax), up), { approximate: false }), down));
    },

    tfjs: ({ x, norm1, qkv, out, norm2, up, down }, tf) => {
      const project = (a: typeof x, b: typeof x) => tf.fused.matMul({ a, b });
      const swapHeads = (part: typeof x) => tf.transpose(part, [0, 2, 1, 3]);
      const rows = tf.reshape(x, [-1, width]);
      const projected = project(tfjsLayerNorm(rows, norm1, tf), qkv);
      const [q, k, v] = tf.split(projected, 3, 1).map((part) => swapHeads(tf.reshape(part, byHead)));
      const y = tf.add(rows, project(tf.reshape(swapHeads(tfjsAttention(q!, k!, v!, true, tf)), rows.shape), out));
      return tf.add(y, project(tfjsGelu(project(tfjsLayerNorm(y, norm2, tf), up), tf), down));
    },
  });
}
