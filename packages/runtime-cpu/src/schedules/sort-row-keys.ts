import { byteSize, type DType, isFloat, isSigned } from "@rlx/ir";
import { at, is, type Place } from "../vector/assembler.ts";
import { type Builder, type Layout, laneBytes, type Vector } from "../vector/builder.ts";
import type { Element, Register, Word } from "../vector/program.ts";

/** Keys are signed integers that ascend in the order wanted. A record is a key and then its position, as an i32. */
export interface KeyFormat {
  readonly type: "i32" | "i64";
  readonly bytes: 4 | 8;
  /** How many of a key's bytes count. The others repeat its sign. */
  readonly digits: Element["bytes"];
  readonly recordBytes: number;
}

/** Adjacent keys, followed by a block of the largest key. A stable order leaves that padding at the end. */
export interface KeyList extends KeyFormat {
  readonly start: Register;
  readonly size: Word;
}

/** As many keys as a word has bits on every target. */
export const BLOCK = 32;

const INFINITY_BITS: Partial<Record<DType, bigint>> = {
  f16: 0x7c00n,
  bf16: 0x7f80n,
  f32: 0x7f80_0000n,
  f64: 0x7ff0_0000_0000_0000n,
};

export function keyFormat(dtype: DType): KeyFormat {
  const digits = byteSize(dtype) as Element["bytes"];
  const type = digits === 8 ? "i64" : "i32";
  return { type, bytes: laneBytes(type), digits, recordBytes: laneBytes(type) + 4 };
}

export const largestKey = (k: Builder, { type, bytes }: KeyFormat): Vector =>
  k.constant(type, 2n ** BigInt(bytes * 8 - 1) - 1n);

export const keyAddress = (k: Builder, list: KeyList, position: Word): Register =>
  k.pointer(list.start, k.times(position, list.bytes));

export const smaller = (k: Builder, a: Vector, b: Vector): Vector =>
  a.type === "i32" ? k.op("min", a, b) : k.select(k.compare("lt", a, b), a, b);

export const roundUp = (k: Builder, word: Word, powerOfTwo: number): Word =>
  k.word("and", k.plus(word, powerOfTwo - 1), -powerOfTwo);

/** Where the vectors of a block are. */
export const blockPlaces = (k: Builder, { bytes }: KeyFormat, block: Place): Place[] =>
  Array.from({ length: BLOCK / k.lanes }, (_, i) => at(block, i * k.lanes * bytes));

export function padKeys(k: Builder, list: KeyList): void {
  for (const place of blockPlaces(k, list, keyAddress(k, list, list.size))) k.store(place, largestKey(k, list));
}

export function writeRecord(k: Builder, format: KeyFormat, record: Place, key: Place, position: Word): void {
  k.copyElement(record, key, format.bytes);
  k.storeWord(at(record, format.bytes), position, 4);
}

export interface KeySource {
  readonly dtype: DType;
  readonly descending: boolean;
  readonly input: Register;
  /** In bytes. */
  readonly inputStride: Word;
}

/** Fills the list from a row of elements. */
export function writeKeys(k: Builder, list: KeyList, source: KeySource): void {
  const { input, inputStride } = source;
  const element = { bytes: list.digits, signed: true };
  const write = (stride: Word | undefined) => {
    const from = k.counter(input);
    const to = k.counter(list.start);
    const keys = (layout: Layout) => keysOf(k, source, k.load(list.type, from, { ...layout, stride, element }));
    const step = k.times(inputStride, k.lanes);
    const rest = k.word("and", list.size, k.lanes - 1);
    k.while(is.lt(to, keyAddress(k, list, k.minus(list.size, rest))), () => {
      k.store(to, keys({}));
      k.advance(from, step);
      k.advance(to, k.lanes * list.bytes);
    });
    k.if(is.gt(rest, 0), () => {
      // One whole store, because a load cannot be forwarded from two that overlap.
      const isKey = k.compare("lt", k.laneNumbers(), k.splat(rest));
      k.store(to, k.select(isKey, keys({ count: rest }), largestKey(k, list)));
      k.advance(to, k.lanes * list.bytes);
    });
    for (const place of blockPlaces(k, list, to)) k.store(place, largestKey(k, list));
  };
  if (typeof inputStride === "number") {
    write(inputStride === element.bytes ? undefined : inputStride);
  } else {
    k.if(
      is.eq(inputStride, element.bytes),
      () => write(undefined),
      () => write(inputStride),
    );
  }
}

/** Takes the elements' bits, extended with their top bit. */
function keysOf(k: Builder, { dtype, descending }: KeySource, bits: Vector): Vector {
  const topBit = 2n ** BigInt(byteSize(dtype) * 8 - 1);
  if (!isFloat(dtype)) {
    const flips = (isSigned(dtype) ? 0n : -topBit) ^ (descending ? -1n : 0n);
    return flips === 0n ? bits : k.op("xor", bits, flips);
  }
  // Negating the magnitude makes -0 equal to 0, and every NaN gets the one key that lies beyond infinity.
  const infinity = INFINITY_BITS[dtype]!;
  const magnitude = k.op("and", bits, topBit - 1n);
  const negative = k.compare("lt", bits, 0);
  const flipped = k.op("xor", magnitude, negative);
  const key = descending ? k.sub(negative, flipped) : k.sub(flipped, negative);
  return k.select(k.compare("lt", infinity, magnitude), descending ? -infinity - 1n : infinity + 1n, key);
}
