// Trains a small character-level GPT for a fixed time, and lets it write. The model and its step are in ../char-gpt.
import { basename } from "node:path";
import { treeLeaves } from "@rlx/tensor";
import { Alphabet } from "../char-gpt/alphabet.ts";
import { Gpt } from "../char-gpt/gpt.ts";
import { readText } from "../char-gpt/text.ts";
import { RECIPE, recipeSchedule, splitText, Trainer, windowSampler } from "../char-gpt/training.ts";
import {
  type Arguments,
  decimalNumber,
  runCommand,
  secondsSince,
  UsageError,
  userPath,
  wholeNumber,
} from "../command.ts";
import { showHeading } from "../heading.ts";
import { progressBar, showCurve, showSample, withCommas } from "./display.ts";
import { stories } from "./stories.ts";

const usage = `usage: pnpm demo [text file] [options]

Trains a small GPT on the file's characters, or on built-in tales.

  --seconds S        how long to train (default: 20)
  --seed N           another seed gives another model (default: 0)`;

const options = { seconds: { type: "string", default: "20" }, seed: { type: "string", default: "0" } } as const;

const SIZES = { width: 64, heads: 4, layers: 3, context: 64 };
/** A narrower model takes a higher rate than the recipe's. */
const PEAK_RATE = 4e-3;
const MOST_VALIDATION_TOKENS = 20_000;
const [PROMPT_TOKENS, SAMPLE_TOKENS, TEMPERATURE] = [8, 480, 0.7];

/** Returns each step's loss. */
function train(trainer: Trainer, ids: readonly number[], seconds: number, seed: number): number[] {
  const windowsAt = windowSampler(ids, SIZES.context, seed);
  const show = progressBar();
  // The first step compiles the plan, so the clock starts after it.
  const losses = [trainer.step(windowsAt(0), 0).item()];
  const start = performance.now();
  for (let progress = 0; progress < 1; ) {
    // The schedule follows the clock, so it ends on time on any machine.
    const loss = trainer.step(windowsAt(losses.length), progress * RECIPE.steps).item();
    const elapsed = secondsSince(start);
    const tokensPerSecond = (losses.length * RECIPE.batch * SIZES.context) / elapsed;
    progress = Math.min(elapsed / seconds, 1);
    show({ progress, steps: losses.push(loss), loss, tokensPerSecond });
  }
  return losses;
}

async function run({ values, positionals }: Arguments<typeof options>, where: string): Promise<void> {
  if (positionals.length > 1) throw new UsageError(`expected at most one file, and got ${positionals.length}`);
  const [seconds, seed] = [decimalNumber("--seconds", values.seconds), wholeNumber("--seed", values.seed)];
  const [file] = positionals;
  const text = file === undefined ? stories() : await readText(userPath(file));
  const alphabet = Alphabet.of(text);
  const ids = alphabet.encode(text);
  const { training, validation } = splitText(ids);
  const sizes = { ...SIZES, vocabulary: alphabet.characters.length };
  const trainer = new Trainer(sizes, seed, recipeSchedule(PEAK_RATE));

  const parameters = treeLeaves(trainer.weights).reduce((total, weight) => total + weight.size, 0);
  showHeading("Training a GPT", `${withCommas(parameters)} parameters, ${where}`);
  const source = file === undefined ? "built-in tales" : basename(file);
  console.log(`  ${source}: ${withCommas(ids.length)} characters, ${sizes.vocabulary} of them different\n`);
  const losses = train(trainer, training, seconds, seed);

  const gpt = new Gpt(sizes, trainer.weights);
  const validationLoss = gpt.loss(validation.slice(0, MOST_VALIDATION_TOKENS));
  showHeading("Its loss", `${validationLoss.toFixed(3)} on text that it has not seen`);
  showCurve(losses);

  const prompt = training.slice(0, PROMPT_TOKENS);
  showHeading("A sample", `continuing the text's first ${PROMPT_TOKENS} characters`);
  showSample(alphabet.decode([...prompt, ...gpt.generate(prompt, SAMPLE_TOKENS, { temperature: TEMPERATURE, seed })]));
}

await runCommand({ name: "demo", usage, options, run });
