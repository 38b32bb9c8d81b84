import { adamW, clipByGlobalNorm, cosineSchedule, foldSeed, type OptimizerState, type Schedule, warmup } from "@rlx/nn";
import { type Jitted, jit, Tensor, valueAndGrad } from "@rlx/tensor";
import { gptModel, nextTokenLoss, type Sizes, type Weights } from "./model.ts";

/** How the reference checkpoint was trained in PyTorch. */
export const RECIPE = {
  sizes: { vocabulary: 65, width: 128, heads: 4, layers: 4, context: 64 },
  batch: 12,
  steps: 2000,
  warmupSteps: 100,
  peakRate: 1e-3,
} as const;

/** The share of a text that a model is trained on. The rest validates it. */
const TRAINING_SHARE = 0.9;

export function splitText(ids: readonly number[]): { training: number[]; validation: number[] } {
  const cut = Math.floor(TRAINING_SHARE * ids.length);
  return { training: ids.slice(0, cut), validation: ids.slice(cut) };
}

/** Rises to its peak, and falls to a tenth of that by the recipe's last step. */
export function recipeSchedule(peak: number = RECIPE.peakRate): Schedule {
  const { steps, warmupSteps } = RECIPE;
  return warmup(warmupSteps, cosineSchedule({ start: peak, end: peak / 10, steps: steps - warmupSteps }));
}

/** A function that gives each step its windows, `[batch, context + 1]`, from random places in a text. */
export function windowSampler(ids: readonly number[], context: number, seed: number): (step: number) => Tensor {
  const text = Tensor.from(ids, [ids.length], "i32");
  // `init` folds small keys into the same seed.
  const stream = foldSeed(seed, 2 ** 32);
  const sample = jit((step: Tensor) => {
    const starts = Tensor.randInt([RECIPE.batch, 1], foldSeed(stream, step), 0, ids.length - context, "i32");
    return text.gather(starts.add(Tensor.arange(context + 1, "i32")));
  });
  return (step) => sample(Tensor.from(step, [], "i32"));
}

type State = OptimizerState<Weights, "momentum" | "variance">;

/** Trains a GPT from scratch. Forward pass, backward pass, clipping and update are one compiled plan. */
export class Trainer {
  weights: Weights;
  private state: State;
  private readonly update: Jitted<[Weights, State, Tensor, Tensor | undefined], [Weights, State, Tensor]>;

  constructor(sizes: Sizes = RECIPE.sizes, seed = 0, schedule: Schedule = recipeSchedule()) {
    const model = gptModel(sizes);
    const optimizerAt = (place?: Tensor) =>
      adamW({
        learningRate: place ? schedule(place) : schedule,
        betas: [0.9, 0.99],
        weightDecay: 0.1,
        weightDecayMask: (weight) => weight.rank === 2,
      });
    this.weights = model.init(seed);
    this.state = optimizerAt().init(this.weights);
    this.update = jit(
      (weights: Weights, state: State, windows: Tensor, place: Tensor | undefined): [Weights, State, Tensor] => {
        const [loss, gradients] = valueAndGrad((each: Weights) => nextTokenLoss(model, each, windows))(weights);
        return [...optimizerAt(place).update(weights, clipByGlobalNorm(gradients, 1), state), loss];
      },
      // The new weights and moments may overwrite the old.
      { donate: [0, 1] },
    );
  }

  /** Takes one step and returns its loss. `place` is where to read the schedule, if not at the count of steps. */
  step(windows: Tensor, place?: number): Tensor {
    const at = place === undefined ? undefined : Tensor.from(place);
    const [weights, state, loss] = this.update(this.weights, this.state, windows, at);
    [this.weights, this.state] = [weights, state];
    return loss;
  }
}
