import { at, is } from "../vector/assembler.ts";
import type { Builder, Vector } from "../vector/builder.ts";
import type { Register } from "../vector/program.ts";
import { type KeyList, keyAddress, writeRecord } from "./sort-row-keys.ts";

/** Any pattern of descents but none and all. */
const MIXED = 1;

/**
 * Writes a record for each key of a list that is longer than a vector. They are in order if the list ascends or
 * strictly descends, and otherwise `sort` is left to do the rest.
 */
export function sortUnlessMonotonic(k: Builder, list: KeyList, records: Register, sort: () => void): void {
  const everyLane = 2 ** k.lanes - 1;
  const descents = (place: Register): Register => {
    const keys = (offset: number): Vector => k.load(list.type, at(place, offset));
    return k.signBits(k.compare("lt", keys(list.bytes), keys(0)));
  };

  // The last neighbours come first, so that the loop needs no partial vector.
  const last = keyAddress(k, list, k.minus(list.size, k.lanes + 1));
  const pattern = k.counter(descents(last));
  const place = k.counter(list.start);
  k.while(is.lt(place, last), () =>
    k.if(
      is.eq(descents(place), pattern),
      () => k.advance(place, k.lanes * list.bytes),
      () => {
        k.set(pattern, MIXED);
        k.set(place, last);
      },
    ),
  );

  const record = k.counter(records);
  const step = k.counter(list.recordBytes);
  k.if(is.eq(pattern, everyLane), () => {
    k.advance(record, k.times(k.minus(list.size, 1), list.recordBytes));
    k.set(step, -list.recordBytes);
    k.set(pattern, 0);
  });
  k.range(0, list.size, 1, (position) => {
    writeRecord(k, list, record, keyAddress(k, list, position), position);
    k.advance(record, step);
  });
  k.if(is.ne(pattern, 0), sort);
}
