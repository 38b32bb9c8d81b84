// Trains a convolutional network with batch norm and dropout to tell shapes apart.
import {
  adamW,
  batchNorm,
  conv2d,
  cosineSchedule,
  crossEntropy,
  dropout,
  flatten,
  foldSeed,
  linear,
  maxPool2d,
  relu,
  sequential,
} from "@rlx/nn";
import { compute, jit, type Tensor, valueAndGrad } from "@rlx/tensor";
import { type Arguments, runCommand, secondsSince, UsageError, wholeNumber } from "../command.ts";
import { showHeading } from "../heading.ts";
import { drawImages, SHAPES, SIDE } from "./images.ts";

const usage = `usage: pnpm conv-net [options]

  --steps N          how many batches to train on (default: 300)`;

const options = { steps: { type: "string", default: "300" } } as const;

const [BATCH, TEST_IMAGES, REPORTS] = [32, 512, 10];
const [INIT_SEED, IMAGE_SEED, DROPOUT_SEED, TEST_SEED] = [0, 1, 2, 3];
const SHADES = " .:+#";

const stage = (inputs: number, outputs: number) =>
  sequential([conv2d(inputs, outputs, 3, { padding: 1, bias: false }), batchNorm(outputs), relu(), maxPool2d(2)]);

const model = sequential({
  features: sequential([stage(1, 16), stage(16, 32), stage(32, 32)]),
  head: sequential([flatten(), dropout(0.1), linear(32 * (SIDE / 8) ** 2, SHAPES.length)]),
});

function train(steps: number) {
  const optimizer = adamW({ learningRate: cosineSchedule({ start: 5e-3, steps }) });
  const first = model.init(INIT_SEED);
  let run = { params: first, statistics: model.initState(), state: optimizer.init(first) };

  // Drawing the images is part of the compiled step too.
  const step = jit(({ params, statistics, state }: typeof run) => {
    const { images, labels } = drawImages(BATCH, foldSeed(IMAGE_SEED, state.step));
    const seed = foldSeed(DROPOUT_SEED, state.step);
    const lossOf = (each: typeof params): [Tensor, typeof statistics] => {
      const [logits, next] = model.apply(each, images, { training: true, seed, state: statistics });
      return [crossEntropy(logits, labels), next];
    };
    const [[loss, nextStatistics], gradients] = valueAndGrad(lossOf, { hasAux: true })(params);
    const [nextParams, nextState] = optimizer.update(params, gradients, state);
    return { next: { params: nextParams, statistics: nextStatistics, state: nextState }, loss };
  });

  const start = performance.now();
  for (let i = 1; i <= steps; i++) {
    const { next, loss } = step(run);
    run = next;
    if (i % Math.ceil(steps / REPORTS) === 0) {
      console.log(`  step ${i}  loss ${loss.item().toFixed(3)}  ${secondsSince(start).toFixed(1)} s`);
    }
  }
  return run;
}

/** Draws three images side by side. A character is about twice as tall as it is wide. */
function showGuesses(images: Tensor, guesses: Tensor): void {
  const strip = images.narrow(0, 0, 3).avgPool2d([2, 1]).clamp(0, 1).swapAxes(0, 2).flatten(1);
  for (const row of strip.mul(SHADES.length - 1).toArray() as number[][]) {
    console.log(`  ${row.map((shade) => SHADES[Math.floor(shade)]).join("")}`);
  }
  const names = (guesses.narrow(0, 0, 3).toArray() as number[]).map((guess) => SHAPES[guess]!);
  console.log(`  ${names.map((name) => name.padStart((SIDE + name.length) / 2).padEnd(SIDE)).join("")}\n`);
}

function run({ values, positionals }: Arguments<typeof options>, where: string): void {
  const steps = wholeNumber("--steps", values.steps);
  if (steps === 0) throw new UsageError("--steps must be at least 1");
  if (positionals.length > 0) throw new UsageError(`expected only options, and got "${positionals[0]}"`);
  showHeading("Training a conv net", `${SHAPES.join(", ")}; ${where}`);
  const { params, statistics } = train(steps);

  const { images, labels } = compute(drawImages(TEST_IMAGES, TEST_SEED));
  const [logits] = model.apply(params, images, { state: statistics });
  const guesses = compute(logits.argmax(1));
  showHeading(
    "Its guesses",
    `${(100 * guesses.eq(labels).mean().item()).toFixed(1)}% right on ${TEST_IMAGES} new images`,
  );
  showGuesses(images, guesses);
}

await runCommand({ name: "conv-net", usage, options, run });
