import type { DType } from "@rlx/ir";
import { at, is } from "../vector/assembler.ts";
import type { Builder, Vector } from "../vector/builder.ts";
import type { Register, Word } from "../vector/program.ts";
import { BLOCK, type KeyFormat, type KeyList, type KeySource, keyFormat, roundUp, writeKeys } from "./sort-row-keys.ts";
import { HISTOGRAM_BYTES, sortByRadix } from "./sort-row-radix.ts";
import { sortByRank } from "./sort-row-rank.ts";
import { sortUnlessMonotonic } from "./sort-row-runs.ts";
import { keepWithin, pickSmallest, writeGroupMinima } from "./sort-row-select.ts";

export interface SortRow extends KeySource {
  readonly length: Word;
  /** At most `length`. */
  readonly count: Word;
  readonly output: Register;
  /** In bytes. */
  readonly outputStride: Word;
  /** `sortWorkspaceBytes` of memory that no other thread uses, best at a multiple of 64. */
  readonly workspace: Register;
}

type Workspace = Record<"histograms" | "keys" | "records" | "spare" | "origins", Register>;

/** Room for a list's last, partly filled block, and for its padding. */
const SLACK = 2 * BLOCK;

/** Selecting beats sorting a whole list that has at least this many keys for each place wanted. */
const KEYS_PER_PLACE = 8;

/** The most places that are worth a pass each. */
const MOST_PICKS = 8;

/** Counting ranks is quadratic, but the radix sort has its histograms to sum however short the list. */
const mostRanked = (k: Builder, { digits }: KeyFormat): number =>
  Math.round(32 * Math.sqrt(k.lanes * Math.min(digits, 4)));

export function sortWorkspaceBytes(dtype: DType, length: number, count: number): number {
  const { bytes, digits, recordBytes } = keyFormat(dtype);
  const capacity = Math.ceil(length / BLOCK) * BLOCK + SLACK;
  return digits * HISTOGRAM_BYTES + capacity * (bytes + 2 * recordBytes + (count < length ? 4 : 0));
}

/**
 * Writes, as i64, the first `count` places of a row's stable order, in which NaN is largest and -0 equals 0. The time
 * is linear in the length for any data.
 */
export function sortRow(k: Builder, row: SortRow): void {
  const { length, count } = row;
  const format = keyFormat(row.dtype);
  k.if(is.gt(count, 0), () => {
    const workspace = divideWorkspace(k, format, row);
    const list = { ...format, start: workspace.keys, size: k.counter(length) };
    writeKeys(k, list, row);

    // A single place is found in two passes anyway.
    const narrowed = k.counter(0);
    k.if(is.le(roundUp(k, count, BLOCK / 2), k.word("div", length, KEYS_PER_PLACE)), () =>
      k.if(is.gt(count, 1), () => {
        keepWithin(k, list, count, findBound(k, list, count, workspace), workspace.origins);
        k.set(narrowed, 1);
      }),
    );

    const records = sortList(k, list, count, workspace);
    k.if(
      is.eq(narrowed, 0),
      () => writePlaces(k, format, row, records, (position) => position),
      () =>
        writePlaces(k, format, row, records, (position) => k.loadWord(at(workspace.origins, k.times(position, 4)), 4)),
    );
  });
}

function divideWorkspace(k: Builder, format: KeyFormat, { workspace, length }: SortRow): Workspace {
  const capacity = k.plus(roundUp(k, length, BLOCK), SLACK);
  const keys = k.pointer(workspace, format.digits * HISTOGRAM_BYTES);
  const records = k.pointer(keys, k.times(capacity, format.bytes));
  const spare = k.pointer(records, k.times(capacity, format.recordBytes));
  return {
    histograms: workspace,
    keys,
    records,
    spare,
    origins: k.pointer(spare, k.times(capacity, format.recordBytes)),
  };
}

/**
 * A key that at least `count` keys do not exceed: the one of that rank among the minima of some groups. With twice as
 * many groups as places, about 1.4 keys of a shuffled row are within it for each place.
 */
function findBound(k: Builder, list: KeyList, count: Word, workspace: Workspace): Vector {
  const minima = { ...list, start: workspace.origins, size: roundUp(k, k.times(count, 2), BLOCK) };
  writeGroupMinima(k, list, minima);
  const records = sortList(k, minima, count, workspace);
  return k.load(list.type, at(records, k.times(k.minus(count, 1), list.recordBytes)), { stride: 0 });
}

/** Gives the address of the records of at least the first `count` keys, in order. */
function sortList(k: Builder, list: KeyList, count: Word, { histograms, records, spare }: Workspace): Register {
  const sorted = k.counter(records);
  const sortAll = () =>
    k.if(
      is.le(list.size, mostRanked(k, list)),
      () => sortByRank(k, list, records, spare),
      () => sortUnlessMonotonic(k, list, records, () => sortByRadix(k, list, sorted, spare, histograms)),
    );
  const mostPicks = k.least(k.word("div", list.size, KEYS_PER_PLACE), MOST_PICKS);
  k.if(is.le(count, mostPicks), () => pickSmallest(k, list, count, records), sortAll);
  return sorted;
}

function writePlaces(
  k: Builder,
  format: KeyFormat,
  row: SortRow,
  records: Register,
  placeOf: (position: Register) => Register,
): void {
  const { wordBytes } = k.target;
  const output = k.counter(row.output);
  k.range(records, k.pointer(records, k.times(row.count, format.recordBytes)), format.recordBytes, (record) => {
    k.storeWord(output, placeOf(k.loadWord(at(record, format.bytes), 4)));
    if (wordBytes === 4) k.storeWord(at(output, 4), 0);
    k.advance(output, row.outputStride);
  });
}
