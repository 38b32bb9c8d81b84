import { at, type Counter, is, type Place } from "../vector/assembler.ts";
import type { Builder } from "../vector/builder.ts";
import type { Register, Word } from "../vector/program.ts";
import type { KeyFormat, KeyList } from "./sort-row-keys.ts";

/** An i32 for each value of a byte. */
export const HISTOGRAM_BYTES = 256 * 4;

const BATCH = 8;

/**
 * Sorts the records of a list, a byte at a time from the lowest. They move between `records` and `spare`, and `records`
 * is left pointing at the result. `histograms` has room for one for each digit.
 */
export function sortByRadix(k: Builder, list: KeyList, records: Counter, spare: Register, histograms: Register): void {
  const target = k.counter(spare);
  countDigits(k, list, histograms);
  k.range(0, list.digits, 1, (digit) => {
    const histogram = k.pointer(histograms, k.times(digit, HISTOGRAM_BYTES));
    const likeTheFirst = k.loadWord(bucket(k, histogram, at(records, digit)), 4);
    k.if(is.ne(likeTheFirst, list.size), () => {
      countsToStarts(k, list, histogram, digit);
      distribute(k, list, records, target, histogram, digit);
      const emptied = k.snapshot(records);
      k.set(records, target);
      k.set(target, emptied);
    });
  });
}

const bucket = (k: Builder, histogram: Register, digit: Place): Register =>
  k.pointer(histogram, k.times(k.loadWord(digit, 1), 4));

/** Gives the earlier value. */
function increment(k: Builder, cell: Place): Register {
  const value = k.loadWord(cell, 4);
  k.storeWord(cell, k.plus(value, 1), 4);
  return value;
}

/**
 * Visits whole batches of items, and then single ones. A processor may hold back every load until it knows where the
 * earlier stores go, so a batch does the loads that decide those places first.
 */
function inBatches(
  k: Builder,
  from: Register,
  count: Word,
  stride: number,
  size: number,
  visit: (items: Place[]) => void,
): void {
  const item = k.counter(from);
  const end = k.pointer(from, k.times(count, stride));
  for (const batch of new Set([size, 1])) {
    k.while(is.le(item, k.minus(end, batch * stride)), () => {
      visit(Array.from({ length: batch }, (_, i) => at(item, i * stride)));
      k.advance(item, batch * stride);
    });
  }
}

function countDigits(k: Builder, list: KeyList, histograms: Register): void {
  k.range(0, list.digits * HISTOGRAM_BYTES, k.lanes * 4, (offset) => k.store(at(histograms, offset), k.splat(0)));
  inBatches(k, list.start, list.size, list.bytes, Math.ceil(BATCH / list.digits), (keys) => {
    const cells = keys.flatMap((key) =>
      Array.from({ length: list.digits }, (_, digit) =>
        at(bucket(k, histograms, at(key, digit)), digit * HISTOGRAM_BYTES),
      ),
    );
    for (const cell of cells) increment(k, cell);
  });
}

function countsToStarts(k: Builder, format: KeyFormat, histogram: Register, digit: Word): void {
  const half = HISTOGRAM_BYTES / 2;
  // The top digit has the sign, so its upper half comes first.
  const swapped = k.counter(0);
  k.if(is.eq(digit, format.digits - 1), () => k.set(swapped, half));
  const total = k.counter(0);
  k.range(0, HISTOGRAM_BYTES, 16, (offset) => {
    const cells = k.pointer(histogram, k.word("xor", offset, swapped));
    for (let cell = 0; cell < 16; cell += 4) {
      const count = k.loadWord(at(cells, cell), 4);
      k.storeWord(at(cells, cell), total, 4);
      k.advance(total, count);
    }
  });
}

function distribute(k: Builder, list: KeyList, from: Register, to: Register, starts: Register, digit: Word): void {
  const { recordBytes } = list;
  inBatches(k, from, list.size, recordBytes, BATCH, (records) => {
    const cells = records.map((record) => bucket(k, starts, at(record, digit)));
    const slots = cells.map((cell) => increment(k, cell));
    // The records wait in vector registers, because the others are full.
    const heads = records.map((record) => k.load("i64", record, { stride: 0 }));
    const tails = recordBytes > 8 ? records.map((record) => k.load("i32", at(record, 8), { stride: 0 })) : [];
    for (const [i, slot] of slots.entries()) {
      const destination = k.pointer(to, k.times(slot, recordBytes));
      k.store(destination, heads[i]!, { stride: 0 });
      if (tails[i]) k.store(at(destination, 8), tails[i], { stride: 0 });
    }
  });
}
