import { categorical, jit, Tensor } from "@rlx/tensor";
import { type Block, type Layer, linear, transformerBlock } from "../transformer.ts";

/** The weights' shapes give every size but this one. */
const HEADS = 4;

const WINDOWS_PER_BATCH = 64;

/** The names are those of the checkpoint. */
export interface Weights {
  readonly tokens: Layer;
  readonly positions: Layer;
  readonly blocks: readonly Block[];
  readonly norm: Layer;
}

export interface Sampling {
  /** At 0, the likeliest token is always taken. */
  readonly temperature: number;
  readonly seed: number;
}

/** From token ids `[batch, length]` to the logits of each next token, `[batch, length, vocabulary]`. */
function forward({ tokens, positions, blocks, norm }: Weights, ids: Tensor): Tensor {
  let x = tokens.weight.gather(ids).add(positions.weight.narrow(0, 0, ids.shape[1]!));
  for (const block of blocks) x = transformerBlock(x, block, HEADS);
  return linear(x.layerNorm(norm.weight), tokens);
}

export class Gpt {
  /** How many tokens the model can see. */
  readonly context: number;
  private readonly logitsAt: (ids: Tensor, position: Tensor) => Tensor;
  private readonly summedLoss: (windows: Tensor) => Tensor;

  constructor(weights: Weights) {
    this.context = weights.positions.weight.shape[0]!;
    // `jit` compiles a function once for each shape of its arguments. The weights that it captures are packed once.
    this.logitsAt = jit((ids: Tensor, position: Tensor) => forward(weights, ids).narrow(1, position, 1).flatten());
    this.summedLoss = jit((windows: Tensor) => {
      const [ids, nextIds] = [windows.slice(null, [0, -1]), windows.slice(null, [1, null])];
      return forward(weights, ids).crossEntropy(nextIds).sum();
    });
  }

  /** The logits of the token that follows these. */
  nextLogits(ids: readonly number[]): Tensor {
    const recent = ids.slice(-this.context);
    // Attention is causal, so padding changes nothing before it, and one compiled shape serves every length.
    const padded = new Int32Array(this.context);
    padded.set(recent);
    return this.logitsAt(Tensor.from(padded, [1, this.context]), Tensor.from(recent.length - 1, [], "i32"));
  }

  /** Continues the prompt, a token at a time. */
  *generate(prompt: readonly number[], count: number, { temperature, seed }: Sampling): Generator<number> {
    const ids = [...prompt];
    for (let step = 0; step < count; step++) {
      const logits = this.nextLogits(ids);
      const stepSeed = (BigInt(seed) << 32n) + BigInt(step);
      const next = temperature === 0 ? logits.argmax(0) : categorical(logits.div(temperature), stepSeed);
      ids.push(next.item());
      yield ids.at(-1)!;
    }
  }

  /** The mean cross-entropy of a text, cut into windows that overlap by one token. */
  loss(ids: readonly number[]): number {
    const { context } = this;
    const windows = Array.from({ length: Math.floor((ids.length - 1) / context) }, (_, i) =>
      ids.slice(i * context, (i + 1) * context + 1),
    );
    let total = 0;
    for (let first = 0; first < windows.length; first += WINDOWS_PER_BATCH) {
      const batch = windows.slice(first, first + WINDOWS_PER_BATCH);
      total += this.summedLoss(Tensor.from(batch, [batch.length, context + 1], "i32")).item();
    }
    return total / (windows.length * context);
  }
}
