import { pushUnsigned } from "./leb128.ts";
import { MAX_PAGES } from "./memory-map.ts";
import { TYPE } from "./opcodes.ts";

/** What every module imports, under the name `rlx`. It exports its program as `run`. */
export type Imports = {
  readonly memory: WebAssembly.Memory;
  readonly call: (handle: number, a: number, b: number, c: number, d: number) => void;
  readonly maySleep: 0 | 1;
};

export type Run = (a: number, b: number, c: number, d: number) => void;

/** Functions and globals are numbered apart. */
export const IMPORT_INDEX = { call: 0, maySleep: 0 } as const;

const MAGIC_AND_VERSION = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { type: 1, import: 2, function: 3, export: 7, code: 10 } as const;
const KIND = { function: 0, memory: 2, global: 3 } as const;
const LIMITS = { bounded: 1, shared: 3 } as const;
const SIGNATURE = { call: 0, run: 1 } as const;
const RUN_INDEX = 1;
const IMMUTABLE = 0;

function unsigned(value: number): number[] {
  const bytes: number[] = [];
  pushUnsigned(bytes, value);
  return bytes;
}

const sized = (bytes: readonly number[]): number[] => unsigned(bytes.length).concat(bytes);
const name = (text: string): number[] => sized(Array.from(text, (letter) => letter.charCodeAt(0)));
const section = (id: number, ...entries: number[][]): number[] =>
  [id].concat(sized([entries.length].concat(...entries)));
const ofWords = (count: number): number[] => [TYPE.function, ...sized(Array(count).fill(TYPE.i32)), 0];
const imported = (field: keyof Imports, ...description: number[]) => name("rlx").concat(name(field), description);

const preamble = (shared: boolean): number[] =>
  MAGIC_AND_VERSION.concat(
    section(SECTION.type, ofWords(5), ofWords(4)),
    section(
      SECTION.import,
      imported("memory", KIND.memory, shared ? LIMITS.shared : LIMITS.bounded, 1, ...unsigned(MAX_PAGES)),
      imported("call", KIND.function, SIGNATURE.call),
      imported("maySleep", KIND.global, TYPE.i32, IMMUTABLE),
    ),
    section(SECTION.function, [SIGNATURE.run]),
    section(SECTION.export, [...name("run"), KIND.function, RUN_INDEX]),
  );

export function encodeModule(functionBody: readonly number[], shared: boolean): Uint8Array<ArrayBuffer> {
  return new Uint8Array(preamble(shared).concat(section(SECTION.code, sized(functionBody))));
}

export function instantiate(bytes: Uint8Array<ArrayBuffer>, imports: Imports): Run {
  return new WebAssembly.Instance(new WebAssembly.Module(bytes), { rlx: imports }).exports.run as Run;
}
