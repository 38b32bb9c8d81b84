import { resolve } from "node:path";
import { parseArgs } from "node:util";
import type { CpuOptions, TargetName } from "@rlx/runtime-cpu";
import type { Sampling } from "./gpt.ts";

export const USAGE = `usage: pnpm char-gpt FOLDER [options]

FOLDER holds model.safetensors and expected.json (with the alphabet), and for --loss tinyshakespeare.txt.

  --prompt TEXT      what to continue (default: "ROMEO:" and a new line)
  --tokens N         how many characters to write (default: 400)
  --temperature T    lower is more predictable (default: 0.8)
  --greedy           always take the likeliest character
  --seed N           another seed gives another text (default: 0)
  --loss             also compute the validation loss
  --target NAME      avx512, avx2 or wasm (default: the fastest that works)
  --threads N        (default: one for each core)`;

export class UsageError extends Error {}

export interface Options {
  readonly folder: string;
  readonly prompt: string;
  readonly tokens: number;
  readonly sampling: Sampling;
  readonly loss: boolean;
  readonly device: CpuOptions;
}

/** Undefined when the user asks for help. */
export function parseOptions(args: string[]): Options | undefined {
  const { values, positionals } = split(args);
  if (values.help) return undefined;
  if (positionals.length !== 1) throw new UsageError(`expected one folder, and got ${positionals.length}`);
  if (values.prompt === "") throw new UsageError("--prompt needs at least one character");
  return {
    folder: resolve(positionals[0]!),
    prompt: values.prompt,
    tokens: wholeNumber("--tokens", values.tokens),
    sampling: {
      temperature: values.greedy ? 0 : decimalNumber("--temperature", values.temperature),
      seed: wholeNumber("--seed", values.seed),
    },
    loss: values.loss,
    // `cpu` checks the target itself.
    device: {
      target: values.target as TargetName | undefined,
      threads: values.threads === undefined ? undefined : wholeNumber("--threads", values.threads),
    },
  };
}

function split(args: string[]) {
  try {
    return parseArgs({
      args,
      allowPositionals: true,
      options: {
        prompt: { type: "string", default: "ROMEO:\n" },
        tokens: { type: "string", default: "400" },
        temperature: { type: "string", default: "0.8" },
        greedy: { type: "boolean", default: false },
        seed: { type: "string", default: "0" },
        loss: { type: "boolean", default: false },
        target: { type: "string" },
        threads: { type: "string" },
        help: { type: "boolean" },
      },
    });
  } catch (cause) {
    throw new UsageError((cause as Error).message, { cause });
  }
}

function wholeNumber(option: string, text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new UsageError(`${option} must be a whole number of up to nine digits, and got "${text}"`);
}

function decimalNumber(option: string, text: string): number {
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new UsageError(`${option} must be a number from 0 up, and got "${text}"`);
}
