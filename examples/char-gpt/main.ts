// Trains a character-level GPT, or loads one, and writes text with it. The model is in model.ts, and a step in training.ts.
import {
  type Arguments,
  decimalNumber,
  runCommand,
  secondsSince,
  UsageError,
  userPath,
  wholeNumber,
} from "../command.ts";
import { Alphabet } from "./alphabet.ts";
import { type Checkpoint, loadCheckpoint, loadText, saveCheckpoint, sizesFor } from "./checkpoint.ts";
import { Gpt } from "./gpt.ts";
import { RECIPE, splitText, Trainer, windowSampler } from "./training.ts";

const usage = `usage: pnpm char-gpt FOLDER [options]

FOLDER holds model.safetensors and expected.json (with the alphabet), and for --loss tinyshakespeare.txt.
With --train it needs only the text.

  --prompt TEXT      what to continue (default: "ROMEO:" and a new line)
  --tokens N         how many characters to write (default: 400)
  --temperature T    lower is more predictable (default: 0.8)
  --greedy           always take the likeliest character
  --seed N           another seed gives another text, and another model (default: 0)
  --loss             also compute the validation loss
  --train            train from scratch, and compute the validation loss
  --steps N          stop training after this many steps (default: all ${RECIPE.steps})
  --save FOLDER      write the model and its alphabet there`;

const options = {
  prompt: { type: "string", default: "ROMEO:\n" },
  tokens: { type: "string", default: "400" },
  temperature: { type: "string", default: "0.8" },
  greedy: { type: "boolean", default: false },
  seed: { type: "string", default: "0" },
  loss: { type: "boolean", default: false },
  train: { type: "boolean", default: false },
  steps: { type: "string", default: `${RECIPE.steps}` },
  save: { type: "string" },
} as const;

const STEPS_PER_REPORT = 100;

function train(text: string, prompt: string, steps: number, seed: number): Checkpoint {
  const alphabet = Alphabet.of(text);
  // A prompt that the model could not read is better refused before the wait.
  alphabet.encode(prompt);
  const sizes = sizesFor(alphabet);
  const windowsAt = windowSampler(splitText(alphabet.encode(text)).training, sizes.context, seed);
  const trainer = new Trainer(sizes, seed);
  const start = performance.now();
  for (let step = 1; step <= steps; step++) {
    const loss = trainer.step(windowsAt(step));
    if (step % STEPS_PER_REPORT === 0 || step === steps) {
      console.error(`step ${step}: loss ${loss.item().toFixed(4)}, ${secondsSince(start).toFixed(1)} s`);
    }
  }
  return { sizes, weights: trainer.weights, alphabet };
}

// The text goes to stdout and the figures to stderr, so that a pipe gets the text alone.
async function run({ values, positionals }: Arguments<typeof options>, where: string): Promise<void> {
  if (positionals.length !== 1) throw new UsageError(`expected one folder, and got ${positionals.length}`);
  const { prompt } = values;
  if (prompt === "") throw new UsageError("--prompt needs at least one character");
  const folder = userPath(positionals[0]!);
  const [tokens, steps] = [wholeNumber("--tokens", values.tokens), wholeNumber("--steps", values.steps)];
  const seed = wholeNumber("--seed", values.seed);
  const temperature = values.greedy ? 0 : decimalNumber("--temperature", values.temperature);

  const text = values.train || values.loss ? await loadText(folder) : "";
  const checkpoint = values.train ? train(text, prompt, steps, seed) : await loadCheckpoint(folder);
  if (values.save !== undefined) await saveCheckpoint(userPath(values.save), checkpoint);
  const { sizes, weights, alphabet } = checkpoint;
  const gpt = new Gpt(sizes, weights);
  const promptIds = alphabet.encode(prompt);
  const { validation } = splitText(alphabet.encode(text));

  let start = performance.now();
  process.stdout.write(prompt);
  for (const id of gpt.generate(promptIds, tokens, { temperature, seed })) process.stdout.write(alphabet.decode([id]));
  process.stdout.write("\n");
  console.error(`\n${Math.round(tokens / secondsSince(start))} tokens per second, compilation included (${where})`);

  if (validation.length > 0) {
    start = performance.now();
    const loss = gpt.loss(validation).toFixed(4);
    console.error(`validation loss ${loss} on ${validation.length} tokens, in ${secondsSince(start).toFixed(2)} s`);
  }
}

await runCommand({ name: "char-gpt", usage, options, run });
