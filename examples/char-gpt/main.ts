// Writes text with a trained character-level GPT. The model is in gpt.ts, and its block in ../transformer.ts.
import { cpu } from "@rlx/runtime-cpu";
import { RlxError, setDefaultDevice } from "@rlx/tensor";
import { loadCheckpoint, loadValidationText } from "./checkpoint.ts";
import { type Options, parseOptions, USAGE, UsageError } from "./options.ts";

const secondsSince = (start: number): number => (performance.now() - start) / 1000;

async function run({ folder, prompt, tokens, sampling, loss, device: deviceOptions }: Options): Promise<void> {
  const device = cpu(deviceOptions);
  setDefaultDevice(device);
  const { gpt, alphabet } = await loadCheckpoint(folder);
  const promptIds = alphabet.encode(prompt);
  const validationIds = loss ? alphabet.encode(await loadValidationText(folder)) : undefined;

  // The text goes to stdout and the figures to stderr, so that a pipe gets the text alone.
  let start = performance.now();
  process.stdout.write(prompt);
  for (const id of gpt.generate(promptIds, tokens, sampling)) process.stdout.write(alphabet.decode([id]));
  process.stdout.write("\n");
  const { target, threads } = device.info;
  const rate = Math.round(tokens / secondsSince(start));
  console.error(`\n${rate} tokens per second, compilation included (${target}, threads: ${threads})`);

  if (validationIds) {
    start = performance.now();
    const value = gpt.loss(validationIds).toFixed(4);
    console.error(`validation loss ${value} on ${validationIds.length} tokens, in ${secondsSince(start).toFixed(2)} s`);
  }
}

try {
  const options = parseOptions(process.argv.slice(2));
  if (options) await run(options);
  else console.log(USAGE);
} catch (error) {
  if (error instanceof UsageError) console.error(`char-gpt: ${error.message}\n\n${USAGE}`);
  else if (error instanceof RlxError) console.error(`char-gpt: ${error.message}`);
  else throw error;
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
