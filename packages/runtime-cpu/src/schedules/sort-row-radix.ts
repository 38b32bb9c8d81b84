import { at, type Counter, is, type Place } from "../vector/assembler.ts";
import type { Builder } from "../vector/builder.ts";
import type { Register, Word } from "../vector/program.ts";
import { type KeyFormat, type KeyList, writeRecord } from "./sort-row-keys.ts";

/** An i32 for each value of a byte. */
export const HISTOGRAM_BYTES = 256 * 4;

/**
 * Sorts a list into records, a byte at a time from the lowest. They move between `records` and `spare`, and `records`
 * is left pointing at the result. `histograms` has room for one for each digit.
 */
export function sortByRadix(k: Builder, list: KeyList, records: Counter, spare: Register, histograms: Register): void {
  countDigits(k, list, records, histograms);
  const target = k.counter(spare);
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

/** Makes every histogram, and the records, in one pass. */
function countDigits(k: Builder, list: KeyList, records: Register, histograms: Register): void {
  k.range(0, list.digits * HISTOGRAM_BYTES, k.lanes * 4, (offset) => k.store(at(histograms, offset), k.splat(0)));
  const key = k.counter(list.start);
  const record = k.counter(records);
  k.range(0, list.size, 1, (position) => {
    for (let digit = 0; digit < list.digits; digit++) {
      increment(k, at(bucket(k, histograms, at(key, digit)), digit * HISTOGRAM_BYTES));
    }
    writeRecord(k, list, record, key, position);
    k.advance(key, list.bytes);
    k.advance(record, list.recordBytes);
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
  k.range(from, k.pointer(from, k.times(list.size, recordBytes)), recordBytes, (record) => {
    const slot = increment(k, bucket(k, starts, at(record, digit)));
    const destination = k.pointer(to, k.times(slot, recordBytes));
    k.copyElement(destination, record, 8);
    if (recordBytes > 8) k.copyElement(at(destination, 8), at(record, 8), 4);
  });
}
