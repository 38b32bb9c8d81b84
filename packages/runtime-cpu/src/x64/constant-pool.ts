import { Memory, ZERO } from "./machine.ts";

/** The vectors that precede a function's code, each stored once and aligned. */
export class ConstantPool {
  private readonly vectorBytes: number;
  private readonly entries = new Map<string, Memory>();
  private readonly dwords: number[];

  constructor(vectorBytes: number) {
    this.vectorBytes = vectorBytes;
    this.dwords = new Array(vectorBytes / 4).fill(0);
  }

  /** A vector that repeats a pattern of 32-bit values. */
  repeating(pattern: readonly number[]): Memory {
    if (pattern.every((dword) => dword === 0)) return ZERO;
    const key = pattern.join();
    let entry = this.entries.get(key);
    if (!entry) {
      entry = new Memory(undefined, this.dwords.length * 4);
      this.entries.set(key, entry);
      for (let i = 0; i < this.vectorBytes / 4; i++) this.dwords.push(pattern[i % pattern.length]!);
    }
    return entry;
  }

  /** The same for lanes of either size, given by their bits. */
  lanes(bits: readonly bigint[], laneBytes: 4 | 8): Memory {
    if (laneBytes === 4) return this.repeating(bits.map(Number));
    return this.repeating(bits.flatMap((lane) => [Number(lane & 0xffffffffn), Number(lane >> 32n)]));
  }

  finish(): Uint8Array {
    return new Uint8Array(Uint32Array.from(this.dwords).buffer);
  }
}
