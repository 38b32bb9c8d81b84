import type { Condition } from "../vector/program.ts";
import type { Opcode } from "./opcodes.ts";

export const RAX = 0;
export const RCX = 1;
export const RDX = 2;
export const RSP = 4;
const RBP = 5;
export const RSI = 6;
export const RDI = 7;
export const R10 = 10;
export const R11 = 11;
/** Stands for a missing register. As a base it means the start of the code, reached through rip. */
export const NONE = -1;

/** The System V convention. Sets of registers are bit masks. */
export const ARGUMENT_REGISTERS = [RDI, RSI, RDX, RCX] as const;
export const CALLER_SAVED = 0b0000_1111_1100_0111;

/** A memory operand whose registers are known. */
export interface Location {
  readonly base: number;
  readonly index: number;
  readonly scale: 1 | 2 | 4 | 8;
  readonly offset: number;
  /** The size of one element that stands for every lane, or 0. */
  readonly broadcast: 0 | 4 | 8;
}

export const locationAt = (base: number, offset: number): Location => ({
  base,
  index: NONE,
  scale: 1,
  offset,
  broadcast: 0,
});

/** What becomes of the lanes that k1 leaves out. */
export type Masking = "none" | "keep" | "zero";

export type Test = Condition["test"];

const CONDITION_CODES: Record<Test, number> = { eq: 0x4, ne: 0x5, lt: 0xc, ge: 0xd, le: 0xe, gt: 0xf };
const MASK_BITS: Record<Masking, number> = { none: 0, keep: 0x01, zero: 0x81 };
const LONGEST_INSTRUCTION = 15;

/** The recommended no-ops, by length. */
const NOPS = [
  [],
  [0x90],
  [0x66, 0x90],
  [0x0f, 0x1f, 0x00],
  [0x0f, 0x1f, 0x40, 0],
  [0x0f, 0x1f, 0x44, 0, 0],
  [0x66, 0x0f, 0x1f, 0x44, 0, 0],
  [0x0f, 0x1f, 0x80, 0, 0, 0, 0],
  [0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
];

export const fitsInByte = (value: number): boolean => (value << 24) >> 24 === value;

const prefixBits = (prefix: number): number => (prefix === 0 ? 0 : prefix === 0x66 ? 1 : prefix === 0xf3 ? 2 : 3);

function spanBytes({ span }: Opcode, vectorBytes: number): number {
  if (typeof span === "number") return span;
  return span === "full" ? vectorBytes : span === "half" ? vectorBytes / 2 : vectorBytes / 4;
}

/** A growing piece of machine code. */
export class Encoder {
  length = 0;
  private buffer = new Uint8Array(4096);
  private readonly evex: boolean;

  constructor(evex: boolean) {
    this.evex = evex;
  }

  finish(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  raw(bytes: ArrayLike<number>): void {
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  align(boundary: number): void {
    while (this.length % boundary !== 0) this.raw(NOPS[Math.min(boundary - (this.length % boundary), 8)]!);
  }

  /** An instruction with operands in ModRM alone. */
  simple(opcode: Opcode, vectorBytes: number, reg: number, rm: number | Location, immediate?: number): void {
    this.instruction(opcode, vectorBytes, reg, 0, rm, immediate, "none");
  }

  /** `vvvv` is 0 where the opcode does not use it. */
  instruction(
    opcode: Opcode,
    vectorBytes: number,
    reg: number,
    vvvv: number,
    rm: number | Location,
    immediate: number | undefined,
    masking: Masking,
  ): void {
    this.reserve(LONGEST_INSTRUCTION);
    const inMemory = typeof rm !== "number";
    const base = inMemory ? Math.max(rm.base, 0) : rm;
    const index = inMemory ? Math.max(rm.index, 0) : 0;
    // The fourth bits of reg, index and base, which every scheme calls R, X and B.
    const rxb = ((reg & 8) >> 1) | ((index & 8) >> 2) | ((base & 8) >> 3);
    let displacementUnit = 1;
    if (opcode.scheme === "legacy") {
      this.legacyPrefixes(opcode, rxb);
    } else if (opcode.scheme === "vex" || !this.evex) {
      this.vexPrefix(opcode, opcode.scheme === "vector" && vectorBytes === 32, rxb, vvvv);
    } else {
      const broadcast = inMemory ? rm.broadcast : 0;
      // Fifth bits: X doubles as that of an rm register, and V' as that of a gather's index.
      this.byte(0x62);
      this.byte((~((rxb << 5) | ((base & 16) << 2) | (reg & 16)) & 0xf0) | opcode.map);
      this.byte((opcode.wide ? 0x80 : 0) | ((~vvvv & 15) << 3) | 4 | prefixBits(opcode.prefix));
      this.byte(MASK_BITS[masking] | (vectorBytes & 0x60) | (broadcast ? 0x10 : 0) | ((~(vvvv | index) & 16) >> 1));
      displacementUnit = broadcast || spanBytes(opcode, vectorBytes);
    }
    this.byte(opcode.byte);
    const immediateBytes = immediate === undefined ? 0 : opcode.immediateBytes;
    if (inMemory) this.memoryOperand((reg & 7) << 3, rm, displacementUnit, immediateBytes);
    else this.byte(0xc0 | ((reg & 7) << 3) | (rm & 7));
    if (immediateBytes === 1) this.byte(immediate!);
    else if (immediateBytes === 4) this.int32(immediate!);
  }

  /** Jumps, if the flags pass the test, to where `land` is called with the result. */
  jumpForward(test?: Test): number {
    this.longJump(test, 0);
    return this.length;
  }

  land(jump: number): void {
    const here = this.length;
    this.length = jump - 4;
    this.int32(here - jump);
    this.length = here;
  }

  jumpBack(target: number, test?: Test): void {
    const short = target - (this.length + 2);
    if (fitsInByte(short)) this.raw([test ? 0x70 | CONDITION_CODES[test] : 0xeb, short]);
    else this.longJump(test, target);
  }

  push(register: number): void {
    this.raw(register < 8 ? [0x50 + register] : [0x41, 0x48 + register]);
  }

  pop(register: number): void {
    this.raw(register < 8 ? [0x58 + register] : [0x41, 0x50 + register]);
  }

  private longJump(test: Test | undefined, target: number): void {
    this.reserve(LONGEST_INSTRUCTION);
    if (test) this.byte(0x0f);
    this.byte(test ? 0x80 | CONDITION_CODES[test] : 0xe9);
    this.int32(target - (this.length + 4));
  }

  private legacyPrefixes({ prefix, wide, map }: Opcode, rxb: number): void {
    if (prefix !== 0) this.byte(prefix);
    if (wide || rxb !== 0) this.byte(0x40 | (wide ? 8 : 0) | rxb);
    if (map === 1) this.byte(0x0f);
  }

  private vexPrefix({ prefix, wide, map }: Opcode, long: boolean, rxb: number, vvvv: number): void {
    const tail = ((~vvvv & 15) << 3) | (long ? 4 : 0) | prefixBits(prefix);
    if (map === 1 && wide !== true && (rxb & 3) === 0) {
      this.byte(0xc5);
      this.byte((~(rxb << 5) & 0x80) | tail);
    } else {
      this.byte(0xc4);
      this.byte((~(rxb << 5) & 0xe0) | map);
      this.byte((wide === true ? 0x80 : 0) | tail);
    }
  }

  private memoryOperand(regBits: number, location: Location, unit: number, immediateBytes: number): void {
    const { base, index, scale, offset } = location;
    if (base === NONE) {
      this.byte(regBits | RBP);
      this.int32(offset - (this.length + 4 + immediateBytes));
      return;
    }
    // In ModRM the number of rbp with no displacement means rip, and that of rsp means that a SIB byte follows.
    const mode = offset === 0 && (base & 7) !== RBP ? 0 : fitsInByte(offset / unit) ? 0x40 : 0x80;
    if (index === NONE && (base & 7) !== RSP) {
      this.byte(mode | regBits | (base & 7));
    } else {
      this.byte(mode | regBits | RSP);
      this.byte(((31 - Math.clz32(scale)) << 6) | ((index === NONE ? RSP : index & 7) << 3) | (base & 7));
    }
    if (mode === 0x40) this.byte(offset / unit);
    else if (mode === 0x80) this.int32(offset);
  }

  private byte(value: number): void {
    this.buffer[this.length++] = value;
  }

  private int32(value: number): void {
    for (let shift = 0; shift < 32; shift += 8) this.byte(value >> shift);
  }

  private reserve(bytes: number): void {
    if (this.length + bytes <= this.buffer.length) return;
    const larger = new Uint8Array(2 * (this.length + bytes));
    larger.set(this.buffer);
    this.buffer = larger;
  }
}
