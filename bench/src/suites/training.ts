import { type Case, define, f32, type Input, indices } from "../case.ts";
import { rlxBlock } from "./block.ts";

/** One step with Adam: the forward pass, the backward pass and the update. */
export const trainingCases = (): Case[] => [gpt(), mlp(64), mlp(256), convNet(64)];

const weight = (inputs: number, ...shape: number[]): Input => ({
  ...f32(...shape),
  range: [-(inputs ** -0.5), inputs ** -0.5],
  trained: true,
});

/** The character GPT of the examples, with its gradients clipped to a norm of 1 and with weight decay. */
function gpt(): Case {
  const [batch, context, vocabulary, width, heads, layers] = [12, 64, 65, 128, 4, 4];
  const gain: Input = { ...f32(width), range: [0.9, 1.1], trained: true };
  const block = {
    norm1: gain,
    qkv: weight(width, 3 * width, width),
    out: weight(width, width, width),
    norm2: gain,
    up: weight(width, 4 * width, width),
    down: weight(4 * width, width, 4 * width),
  };
  const blocks = Array.from({ length: layers }, (_, i) => Object.entries(block).map(([name, own]) => [name + i, own]));
  return define<string>({
    family: "gpt",
    name: `${batch}x${context}`,
    forms: ["jit"],
    training: { weightDecay: 0.1, clip: 1 },
    flops: 3 * batch * context * width * (layers * (24 * width + 2 * context) + 2 * vocabulary),
    inputs: {
      ids: indices(vocabulary, batch, context),
      labels: indices(vocabulary, batch, context),
      tokens: weight(width, vocabulary, width),
      positions: weight(width, context, width),
      norm: gain,
      ...Object.fromEntries(blocks.flat()),
    },
    rlx: (all) => {
      let x = all.tokens!.gather(all.ids!).add(all.positions!);
      for (let i = 0; i < layers; i++) x = rlxBlock(x, (name) => all[name + i]!, heads);
      return x.layerNorm(all.norm).matmul(all.tokens!.transpose()).crossEntropy(all.labels!).mean();
    },
  });
}

function mlp(batch: number): Case {
  const transposed = (inputs: number, outputs: number): Input => ({
    ...weight(inputs, outputs, inputs),
    tfjsAxes: [1, 0],
  });
  return define({
    family: "mlp",
    name: `784-512-512-10, batch ${batch}`,
    forms: ["jit"],
    training: {},
    flops: 2 * batch * 512 * (2 * 784 + 3 * 512 + 3 * 10),
    inputs: {
      x: f32(batch, 784),
      labels: indices(10, batch),
      w1: transposed(784, 512),
      b1: weight(784, 512),
      w2: transposed(512, 512),
      b2: weight(512, 512),
      w3: transposed(512, 10),
      b3: weight(512, 10),
    },
    rlx: ({ x, labels, w1, b1, w2, b2, w3, b3 }) => {
      const layer = (input: typeof x, w: typeof x, b: typeof x) => input.matmul(w.transpose()).add(b);
      return layer(layer(layer(x, w1, b1).relu(), w2, b2).relu(), w3, b3)
        .crossEntropy(labels)
        .mean();
    },
    jax: ({ x, labels, w1, b1, w2, b2, w3, b3 }, { nn, numpy }) => {
      const layer = (input: typeof x, w: typeof x, b: typeof x) => numpy.dot(input, w.transpose()).add(b);
      const logits = layer(nn.relu(layer(nn.relu(layer(x, w1, b1)), w2, b2)), w3, b3);
      return nn
        .logSoftmax(logits)
        .mul(nn.oneHot(labels, 10))
        .sum()
        .mul(-1 / batch);
    },
    tfjs: ({ x, labels, w1, b1, w2, b2, w3, b3 }, tf) => {
      const layer = (input: typeof x, w: typeof x, b: typeof x) => tf.add(tf.matMul(input, w), b);
      const logits = layer(tf.relu(layer(tf.relu(layer(x, w1, b1)), w2, b2)), w3, b3);
      return tf.losses.softmaxCrossEntropy(tf.oneHot(labels, 10), logits);
    },
  });
}

function convNet(batch: number): Case {
  return define({
    family: "conv-net",
    name: `28x28, 16 and 32 channels, batch ${batch}`,
    forms: ["jit"],
    training: {},
    flops: 2 * batch * (2 * 784 * 16 * 9 + 3 * 196 * 32 * 144 + 3 * 1568 * 10),
    inputs: {
      x: f32(batch, 1, 28, 28),
      labels: indices(10, batch),
      w1: weight(9, 16, 1, 3, 3),
      b1: weight(9, 16),
      w2: weight(144, 32, 16, 3, 3),
      b2: weight(144, 32),
      w3: weight(1568, 10, 1568),
      b3: weight(1568, 10),
    },
    rlx: ({ x, labels, w1, b1, w2, b2, w3, b3 }) => {
      const layer = (input: typeof x, w: typeof x, bias: typeof x) =>
        input.conv2d(w, { bias, padding: 1 }).relu().maxPool2d(2);
      return layer(layer(x, w1, b1), w2, b2)
        .flatten(1)
        .matmul(w3.transpose())
        .add(b3)
        .crossEntropy(labels)
        .mean();
    },
  });
}
