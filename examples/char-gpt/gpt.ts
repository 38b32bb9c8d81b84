import { categorical, jit, Tensor } from "@rlx/tensor";
import { gptModel, nextTokenLoss, type Sizes, type Weights } from "./model.ts";

const WINDOWS_PER_BATCH = 64;

export interface Sampling {
  /** At 0, the likeliest token is always taken. */
  readonly temperature: number;
  readonly seed: number;
}

/** A trained model, ready to write text and to be measured. */
export class Gpt {
  /** How many tokens the model can see. */
  readonly context: number;
  private readonly logitsAt: (ids: Tensor, position: Tensor) => Tensor;
  private readonly meanLoss: (windows: Tensor) => Tensor;

  constructor(sizes: Sizes, weights: Weights) {
    const model = gptModel(sizes);
    this.context = sizes.context;
    // `jit` compiles a function once for each shape of its arguments. The weights that it captures are packed once.
    this.logitsAt = jit((ids: Tensor, position: Tensor) => model.apply(weights, ids).narrow(1, position, 1).flatten());
    this.meanLoss = jit((windows: Tensor) => nextTokenLoss(model, weights, windows));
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
      total += this.meanLoss(Tensor.from(batch, [batch.length, context + 1], "i32")).item() * batch.length;
    }
    return total / windows.length;
  }
}
