import { at } from "../vector/assembler.ts";
import type { Builder, Vector } from "../vector/builder.ts";
import type { Register, Word } from "../vector/program.ts";
import { type KeyList, keyAddress, writeRecord } from "./sort-row-keys.ts";

/** Every vector has a multiple of this many lanes. */
const UNROLL = 4;

/**
 * Sorts a short list into records with no branch on its data. A key's rank is its position, plus one for each later
 * key that is smaller, less one for each earlier key that is larger. `ranks` has room for an i32 for each key.
 */
export function sortByRank(k: Builder, list: KeyList, records: Register, ranks: Register): void {
  const { type, bytes } = list;
  const end = keyAddress(k, list, list.size);
  const lanes = k.constant(type, [...Array(k.lanes).keys()]);

  k.range(0, list.size, k.lanes, (first) => {
    const own = keyAddress(k, list, first);
    const next = k.pointer(own, k.lanes * bytes);
    const keys = k.load(type, own);
    // Masks are -1, so this counts down.
    const lead = k.variable(k.constant(type, 0));
    const tally = (from: Word, to: Word, merge: "add" | "sub", mask: (other: Vector) => Vector) =>
      k.range(from, to, UNROLL * bytes, (others) => {
        const one = (i: number) => mask(k.load(type, at(others, i * bytes), { stride: 0 }));
        k.assign(lead, k.op(merge, lead, k.add(k.add(one(0), one(1)), k.add(one(2), one(3)))));
      });

    tally(list.start, own, "sub", (other) => k.compare("lt", keys, other));
    const distance = k.variable(lanes);
    tally(own, k.least(next, end), "add", (other) => {
      const overtaken = k.op("and", k.compare("lt", distance, 0), k.compare("lt", other, keys));
      const overtaking = k.op("and", k.compare("lt", 0, distance), k.compare("lt", keys, other));
      k.assign(distance, k.sub(distance, 1));
      return k.sub(overtaken, overtaking);
    });
    tally(next, end, "add", (other) => k.compare("lt", other, keys));
    k.store(at(ranks, k.times(first, 4)), k.add(k.splat(first), k.convert(k.sub(lanes, lead), "i32")));
  });

  k.range(0, list.size, 1, (position) => {
    const rank = k.loadWord(at(ranks, k.times(position, 4)), 4);
    const record = k.pointer(records, k.times(rank, list.recordBytes));
    writeRecord(k, list, record, at(list.start, k.times(position, bytes)), position);
  });
}
