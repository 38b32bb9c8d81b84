import type { Program } from "../vector/program.ts";
import { Allocator } from "./allocator.ts";
import { CALLER_SAVED, Encoder, locationAt, RAX, RSP } from "./encoder.ts";
import { analyseLiveness } from "./liveness.ts";
import { WORDS } from "./machine.ts";
import { AND, CMP, MOV, STORE_WORD, SUB } from "./opcodes.ts";
import { Frame } from "./register-file.ts";
import { selectInstructions } from "./select.ts";

export const PAGE_BYTES = 4096;
const CACHE_LINE_BYTES = 64;
const VZEROUPPER_AND_RET = [0xc5, 0xf8, 0x77, 0xc3];
/** `xor esi, esi; xor edx, edx; xor ecx, ecx` */
const CLEAR_LATER_ARGUMENTS = [0x31, 0xf6, 0x31, 0xd2, 0x31, 0xc9];

/** This far from its entry, a program is a function of one word, as a new thread needs. */
export const THREAD_ENTRY_OFFSET = -CLEAR_LATER_ARGUMENTS.length;

/** Constants and then instructions, which run at any address that is a multiple of 64. */
export interface MachineCode {
  readonly bytes: Uint8Array;
  /** Where the instructions begin. */
  readonly start: number;
  /** Where to call: a System V function of four words. */
  readonly entry: number;
}

/** Translates a program to AVX2 (vectors of 32 bytes) or to AVX-512 (64). */
export function emit(program: Program, vectorBytes: number): MachineCode {
  const machine = selectInstructions(program, vectorBytes);
  analyseLiveness(machine);

  const code = new Encoder(vectorBytes === 64);
  code.raw(machine.constants);
  code.align(CACHE_LINE_BYTES);
  const start = code.length;
  const frame = new Frame();
  const callerStack = frame.reserve(8);
  const allocator = new Allocator(code, frame, vectorBytes);
  allocator.run(machine);

  const toSave = allocator.files[WORDS].touched & ~CALLER_SAVED;
  const saved = [...Array(16).keys()].filter((register) => toSave & (1 << register));
  code.simple(MOV, 0, RSP, callerStack);
  for (const register of saved.toReversed()) code.pop(register);
  code.raw(VZEROUPPER_AND_RET);

  // The prologue comes last, when the size of the frame is known.
  code.raw(CLEAR_LATER_ARGUMENTS);
  const entry = code.length;
  for (const register of saved) code.push(register);
  code.simple(MOV, 0, RAX, RSP);
  growStack(code, frame.bytes);
  code.simple(STORE_WORD[8], 0, RAX, callerStack);
  code.jumpBack(start);
  return { bytes: code.finish(), start, entry };
}

/** Leaves the stack aligned for vectors. A large frame touches each page in turn, so that it cannot skip a guard. */
function growStack(code: Encoder, bytes: number): void {
  const stride = PAGE_BYTES - CACHE_LINE_BYTES;
  let remaining = bytes;
  for (; remaining > stride; remaining -= stride) {
    code.simple(SUB.long, 0, SUB.long.filler, RSP, stride);
    code.simple(CMP.short, 0, CMP.short.filler, locationAt(RSP, 0), 0);
  }
  code.simple(SUB.long, 0, SUB.long.filler, RSP, remaining);
  code.simple(AND.short, 0, AND.short.filler, RSP, -CACHE_LINE_BYTES);
}
