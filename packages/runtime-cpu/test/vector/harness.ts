import type { Code, Engine } from "../../src/engine.ts";
import { Builder, RESERVED_SCRATCH_BYTES } from "../../src/vector/builder.ts";
import type { LaneType, Register } from "../../src/vector/program.ts";

/** A check throws when an engine gets something wrong. It needs no test runner, so it can run in an emulator. */
export type Checks = Record<string, (engine: Engine) => void | Promise<void>>;

export type Lane = number | bigint;

export const LANE_TYPES = ["f32", "f64", "i32", "i64"] as const;

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** A seeded xorshift generator. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b1);
  }

  int32(): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return this.state;
  }

  int64(): bigint {
    return (BigInt(this.int32()) << 32n) | BigInt(this.int32() >>> 0);
  }

  below(limit: number): number {
    return Math.floor(((this.int32() >>> 0) / 2 ** 32) * limit);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)]!;
  }

  bytes(count: number): Uint8Array {
    return new Uint8Array(count).map(() => this.below(256));
  }
}

export function load(engine: Engine, build: (k: Builder) => void): Code {
  const k = new Builder(engine.target);
  build(k);
  return engine.load(k.finish());
}

/** Runs a program on a copy of the bytes, whose address is its first parameter, and gives what it left there. */
export function run(engine: Engine, memory: Uint8Array, build: (k: Builder, base: Register) => void): Uint8Array {
  const code = load(engine, (k) => build(k, k.parameters[0]));
  const scratch = engine.allocate(RESERVED_SCRATCH_BYTES);
  const region = engine.allocate(memory.length);
  const bytes = new Uint8Array(region.buffer(), region.byteOffset, memory.length);
  bytes.set(memory);
  engine.call(code, region.address, 0, 0, scratch.address);
  const result = bytes.slice();
  for (const resource of [code, scratch, region]) resource.release();
  return result;
}

/** A number that the emitter cannot know, in a program given to `run`. */
export const opaque = (k: Builder, value: number): Register => k.inRegister(k.plus(k.parameters[1], value));

const ARRAYS = { f32: Float32Array, f64: Float64Array, i32: Int32Array, i64: BigInt64Array } as const;

/** The bytes as lanes, without a copy. */
export function lanesOf(type: LaneType, bytes: Uint8Array, start = 0): { [index: number]: Lane } & Iterable<Lane> {
  return new ARRAYS[type](bytes.buffer as ArrayBuffer, bytes.byteOffset + start);
}

/** Tells -0 from 0, and takes any NaN for any other. An expectation of `undefined` allows anything. */
export function expectSame(
  what: string | ((index: number) => string),
  actual: { readonly [index: number]: unknown },
  expected: ArrayLike<unknown>,
): void {
  for (let i = 0; i < expected.length; i++) {
    if (expected[i] === undefined || Object.is(actual[i], expected[i])) continue;
    throw new Error(`${typeof what === "string" ? `${what}, at ${i}` : what(i)}: got ${actual[i]}, not ${expected[i]}`);
  }
}
