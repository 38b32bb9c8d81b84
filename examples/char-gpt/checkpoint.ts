import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { loadSafetensors, saveSafetensors } from "@rlx/io";
import { loadStateDict, stateDict } from "@rlx/nn";
import { RlxError } from "@rlx/tensor";
import { Alphabet } from "./alphabet.ts";
import { gptModel, type Sizes, type Weights } from "./model.ts";
import { readText } from "./text.ts";
import { RECIPE } from "./training.ts";

export interface Checkpoint {
  readonly sizes: Sizes;
  readonly weights: Weights;
  readonly alphabet: Alphabet;
}

export function sizesFor({ characters }: Alphabet): Sizes {
  return { ...RECIPE.sizes, vocabulary: characters.length };
}

export async function loadCheckpoint(folder: string): Promise<Checkpoint> {
  const alphabet = await useFile(folder, "expected.json", readAlphabet);
  const sizes = sizesFor(alphabet);
  const { params } = await useFile(folder, "model.safetensors", async (path) =>
    loadStateDict(gptModel(sizes), await loadSafetensors(path)),
  );
  return { sizes, weights: params, alphabet };
}

export async function saveCheckpoint(folder: string, { weights, alphabet }: Checkpoint): Promise<void> {
  await useFile(folder, "model.safetensors", (path) => saveSafetensors(path, stateDict(weights)));
  const json = JSON.stringify({ alphabet: alphabet.characters.join("") });
  await useFile(folder, "expected.json", (path) => writeFile(path, json));
}

export function loadText(folder: string): Promise<string> {
  return readText(join(folder, "tinyshakespeare.txt"));
}

async function readAlphabet(path: string): Promise<Alphabet> {
  const { alphabet } = JSON.parse(await readFile(path, "utf8"));
  if (typeof alphabet !== "string") throw new RlxError('it has no "alphabet" string');
  return new Alphabet(alphabet);
}

/** Whatever is wrong with a file, the error says which file it is. */
async function useFile<Content>(folder: string, name: string, use: (path: string) => Promise<Content>) {
  try {
    return await use(join(folder, name));
  } catch (cause) {
    throw new RlxError(`cannot use ${name} in the folder ${folder}: ${(cause as Error).message}`, { cause });
  }
}
