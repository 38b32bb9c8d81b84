import { at, type Counter, is } from "../vector/assembler.ts";
import type { Builder, Vector } from "../vector/builder.ts";
import type { Register, Word } from "../vector/program.ts";
import {
  BLOCK,
  blockPlaces,
  type KeyList,
  keyAddress,
  largestKey,
  padKeys,
  smaller,
  writeRecord,
} from "./sort-row-keys.ts";

/** Makes records of the `count` smallest keys, and perhaps of more, with one pass for each distinct key. */
export function pickSmallest(k: Builder, list: KeyList, count: Word, records: Register): void {
  const lowest = k.variable(largestKey(k, list));
  const consider = (keys: Vector[]) => k.assign(lowest, smaller(k, lowest, smallest(k, keys)));
  k.range(0, list.size, BLOCK, (first) => consider(loadBlock(k, list, first)));

  const record = k.counter(records);
  const end = k.pointer(records, k.times(count, list.recordBytes));
  k.while(is.lt(record, end), () => {
    const picked = k.variable(k.foldLanes(lowest, (a, b) => smaller(k, a, b)));
    k.assign(lowest, largestKey(k, list));
    const first = k.counter(0);
    k.while(is.lt(first, list.size), () => {
      const keys = loadBlock(k, list, first);
      consider(keys.map((key) => k.select(k.compare("lt", picked, key), key, largestKey(k, list))));
      const matches = keys.map((key) => k.compare("eq", key, picked));
      forEachSetLane(k, matches, first, (position) => {
        writeRecord(k, list, record, keyAddress(k, list, position), position);
        k.advance(record, list.recordBytes);
      });
      k.if(
        is.lt(record, end),
        () => k.advance(first, BLOCK),
        () => k.set(first, list.size),
      );
    });
  });
}

/**
 * Fills `minima`, whose size is a multiple of `BLOCK`, with the smallest key of each group. The groups interleave, so
 * that the best keys of an ordered row fall into different ones.
 */
export function writeGroupMinima(k: Builder, list: KeyList, minima: KeyList): void {
  const end = keyAddress(k, list, list.size);
  const step = k.times(minima.size, list.bytes);
  k.range(0, minima.size, BLOCK, (first) => {
    const lowest = loadBlock(k, list, first).map((keys) => k.variable(keys));
    k.range(k.plus(keyAddress(k, list, first), step), end, step, (block) => {
      for (const [i, place] of blockPlaces(k, list, block).entries()) {
        k.assign(lowest[i]!, smaller(k, lowest[i]!, k.load(list.type, place)));
      }
    });
    for (const [i, place] of blockPlaces(k, list, keyAddress(k, minima, first)).entries()) k.store(place, lowest[i]!);
  });
  padKeys(k, minima);
}

/**
 * Shortens the list to the keys that may be among its first `count`, given that so many are at most `bound`, and notes
 * where each one stood as an i32 in `origins`.
 */
export function keepWithin(
  k: Builder,
  list: KeyList & { readonly size: Counter },
  count: Word,
  bound: Vector,
  origins: Register,
): void {
  const kept = k.counter(0);
  const first = k.counter(0);
  const filterBlock = (passes: (keys: Vector) => Vector) => {
    const keys = loadBlock(k, list, first);
    k.if(is.ne(k.signBits(passes(smallest(k, keys))), 0), () =>
      forEachSetLane(k, keys.map(passes), first, (position) => {
        k.copyElement(keyAddress(k, list, kept), keyAddress(k, list, position), list.bytes);
        k.storeWord(at(origins, k.times(kept, 4)), position, 4);
        k.advance(kept, 1);
      }),
    );
    k.advance(first, BLOCK);
  };
  k.while(is.lt(kept, count), () => filterBlock((keys) => k.op("xor", k.compare("lt", bound, keys), -1)));
  // From here on, a key that equals the bound loses to those already kept.
  k.while(is.lt(first, list.size), () => filterBlock((keys) => k.compare("lt", keys, bound)));
  k.set(list.size, kept);
  padKeys(k, list);
}

const loadBlock = (k: Builder, list: KeyList, first: Word): Vector[] =>
  blockPlaces(k, list, keyAddress(k, list, first)).map((place) => k.load(list.type, place));

function smallest(k: Builder, vectors: readonly Vector[]): Vector {
  if (vectors.length === 1) return vectors[0]!;
  const half = vectors.length / 2;
  return smaller(k, smallest(k, vectors.slice(0, half)), smallest(k, vectors.slice(half)));
}

/** Visits, in order, the positions at which the masks of the block at `first` are set. */
function forEachSetLane(k: Builder, masks: readonly Vector[], first: Word, visit: (position: Word) => void): void {
  const bits = k.counter(k.plus(0, ...masks.map((mask, i) => k.word("shl", k.signBits(mask), i * k.lanes))));
  k.while(is.ne(bits, 0), () => {
    const lowestBit = k.word("and", bits, k.minus(0, bits));
    k.set(bits, k.word("xor", bits, lowestBit));
    visit(k.plus(first, exponentOf(k, lowestBit)));
  });
}

/** The IR counts no zeros, but a power of two as an f32 shows its exponent. */
function exponentOf(k: Builder, powerOfTwo: Word): Word {
  const bits = k.firstLane(k.reinterpret(k.convert(k.splat(powerOfTwo), "f32"), "i32"));
  return k.minus(k.word("and", k.word("shr", bits, 23), 0xff), 127);
}
