// What the examples' command lines share.
import { resolve } from "node:path";
import { type ParseArgsConfig, parseArgs } from "node:util";
import { cpu, type TargetName } from "@rlx/runtime-cpu";
import { RlxError, setDefaultDevice } from "@rlx/tensor";

export class UsageError extends Error {}

const COMMON_OPTIONS = { target: { type: "string" }, threads: { type: "string" }, help: { type: "boolean" } } as const;

const COMMON_USAGE = `  --target NAME      avx512, avx2 or wasm (default: the fastest that works)
  --threads N        (default: one for each core)`;

type Options = NonNullable<ParseArgsConfig["options"]>;

export type Arguments<Own extends Options> = ReturnType<typeof parseArgs<{ options: Own; allowPositionals: true }>>;

export interface Command<Own extends Options> {
  readonly name: string;
  readonly usage: string;
  readonly options: Own;
  /** `where` describes the device, which is already the default one. */
  run(args: Arguments<Own>, where: string): void | Promise<void>;
}

/** A mistake in the arguments ends with status 2, and any other refusal with status 1. */
export async function runCommand<const Own extends Options>(command: Command<Own>): Promise<void> {
  const usage = `${command.usage}\n${COMMON_USAGE}`;
  // The reader of a pipe, such as `head`, may leave early.
  process.stdout.on("error", () => process.exit());
  try {
    const args = split({ ...command.options, ...COMMON_OPTIONS });
    const { help, target, threads } = args.values as Arguments<typeof COMMON_OPTIONS>["values"];
    if (help) return console.log(usage);
    // `cpu` checks the target itself.
    const device = cpu({
      target: target as TargetName | undefined,
      threads: threads === undefined ? undefined : wholeNumber("--threads", threads),
    });
    setDefaultDevice(device);
    await command.run(args as Arguments<Own>, `${device.info.target}, threads: ${device.info.threads}`);
  } catch (error) {
    if (error instanceof UsageError) console.error(`${command.name}: ${error.message}\n\n${usage}`);
    else if (error instanceof RlxError) console.error(`${command.name}: ${error.message}`);
    else throw error;
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}

function split(options: Options): Arguments<Options> {
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (cause) {
    throw new UsageError((cause as Error).message, { cause });
  }
}

export function wholeNumber(option: string, text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new UsageError(`${option} must be a whole number of up to nine digits, and got "${text}"`);
}

export function decimalNumber(option: string, text: string): number {
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new UsageError(`${option} must be a number from 0 up, and got "${text}"`);
}

/** pnpm runs scripts in the repository's root, and keeps the folder that the user is in. */
export function userPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? "", path);
}

export function secondsSince(start: number): number {
  return (performance.now() - start) / 1000;
}
