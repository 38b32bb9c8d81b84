import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { loadSafetensors, unflatten } from "@rlx/io";
import { RlxError } from "@rlx/tensor";
import { Alphabet } from "./alphabet.ts";
import { Gpt, type Weights } from "./gpt.ts";

const BLOCK_LAYERS = ["norm1", "qkv", "out", "norm2", "up", "down"];

/** The share of the text that the model was trained on. The rest validates it. */
const TRAINING_SHARE = 0.9;

export async function loadCheckpoint(folder: string): Promise<{ gpt: Gpt; alphabet: Alphabet }> {
  const alphabet = await readFrom(folder, "expected.json", readAlphabet);
  const weights = await readFrom(folder, "model.safetensors", (path) => readWeights(path, alphabet));
  return { gpt: new Gpt(weights), alphabet };
}

export async function loadValidationText(folder: string): Promise<string> {
  const text = await readFrom(folder, "tinyshakespeare.txt", (path) => readFile(path, "utf8"));
  return text.slice(Math.floor(TRAINING_SHARE * text.length));
}

async function readAlphabet(path: string): Promise<Alphabet> {
  const { alphabet } = JSON.parse(await readFile(path, "utf8"));
  if (typeof alphabet !== "string") throw new RlxError('it has no "alphabet" string');
  return new Alphabet(alphabet);
}

async function readWeights(path: string, { characters }: Alphabet): Promise<Weights> {
  const tensors = await loadSafetensors(path);
  const weights = unflatten<Weights>(tensors);

  const blocks = Array.from({ length: weights.blocks?.length || 1 }, (_, i) => `blocks.${i}`);
  const layers = [
    "tokens",
    "positions",
    "norm",
    ...blocks.flatMap((at) => BLOCK_LAYERS.map((name) => `${at}.${name}`)),
  ];
  const missing = layers.find((layer) => !tensors[`${layer}.weight`]);
  if (missing) throw new RlxError(`it has no tensor "${missing}.weight"`);

  const [tokens] = weights.tokens.weight.shape;
  if (tokens !== characters.length) throw new RlxError(`it has ${tokens} tokens for ${characters.length} characters`);
  return weights;
}

/** Whatever is wrong with a file, the error says which file it is. */
async function readFrom<Content>(folder: string, name: string, read: (path: string) => Promise<Content>) {
  try {
    return await read(join(folder, name));
  } catch (cause) {
    throw new RlxError(`cannot use ${name} in the folder ${folder}: ${(cause as Error).message}`, { cause });
  }
}
