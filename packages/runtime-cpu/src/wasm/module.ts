import { pushUnsigned } from "./leb128.ts";
import { MAX_PAGES } from "./memory-map.ts";
import { ATOMIC, ATOMIC_ALIGNMENT_BITS, OP, TYPE } from "./opcodes.ts";

/** What every module imports, under the name `rlx`. It exports its program as `run`. */
export type Imports = {
  readonly memory: WebAssembly.Memory;
  readonly call: (handle: number, a: number, b: number, c: number, d: number) => void;
  readonly maySleep: 0 | 1;
};

export type Run = (a: number, b: number, c: number, d: number) => void;

/** The index of each function, and of its type. */
export const FUNCTION = { call: 0, sleep: 1, run: 2 } as const;

const MAGIC_AND_VERSION = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { type: 1, import: 2, function: 3, export: 7, code: 10 } as const;
const KIND = { function: 0, memory: 2, global: 3 } as const;
const LIMITS = { bounded: 1, shared: 3 } as const;
const IMMUTABLE = 0;
const MAY_SLEEP_GLOBAL = 0;

/**
 * `sleep(address, expected, nanoseconds)`, which ends at once on a thread that may not block. It is a function of its
 * own because Node 20's baseline compiler loses a live local at each `memory.atomic.wait32`.
 */
const sleepBody = (): number[] =>
  sized([]).concat(
    [OP.globalGet, MAY_SLEEP_GLOBAL, OP.if, TYPE.none],
    [OP.localGet, 0, OP.localGet, 1, OP.localGet, 2],
    [OP.atomicPrefix, ATOMIC.wait, ATOMIC_ALIGNMENT_BITS, 0, OP.drop],
    [OP.end, OP.end],
  );

function unsigned(value: number): number[] {
  const bytes: number[] = [];
  pushUnsigned(bytes, value);
  return bytes;
}

const sized = (bytes: readonly number[]): number[] => unsigned(bytes.length).concat(bytes);
const name = (text: string): number[] => sized(Array.from(text, (letter) => letter.charCodeAt(0)));
const section = (id: number, ...entries: number[][]): number[] =>
  [id].concat(sized([entries.length].concat(...entries)));
const words = (count: number): number[] => Array(count).fill(TYPE.i32);
const taking = (parameters: number[]): number[] => [TYPE.function, ...sized(parameters), ...sized([])];
const imported = (field: keyof Imports, ...description: number[]) => name("rlx").concat(name(field), description);

const preamble = (shared: boolean): number[] =>
  MAGIC_AND_VERSION.concat(
    section(SECTION.type, taking(words(5)), taking([...words(2), TYPE.i64]), taking(words(4))),
    section(
      SECTION.import,
      imported("memory", KIND.memory, shared ? LIMITS.shared : LIMITS.bounded, 1, ...unsigned(MAX_PAGES)),
      imported("call", KIND.function, FUNCTION.call),
      imported("maySleep", KIND.global, TYPE.i32, IMMUTABLE),
    ),
    section(SECTION.function, [FUNCTION.sleep], [FUNCTION.run]),
    section(SECTION.export, [...name("run"), KIND.function, FUNCTION.run]),
  );

export function encodeModule(functionBody: readonly number[], shared: boolean): Uint8Array<ArrayBuffer> {
  return new Uint8Array(preamble(shared).concat(section(SECTION.code, sized(sleepBody()), sized(functionBody))));
}

export function instantiate(bytes: Uint8Array<ArrayBuffer>, imports: Imports): Run {
  return new WebAssembly.Instance(new WebAssembly.Module(bytes), { rlx: imports }).exports.run as Run;
}
