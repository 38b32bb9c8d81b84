import { OutOfMemoryError } from "@rlx/ir";

/** Lengths come from the file, and V8 ends the process where a plain array outgrows its heap. */
const LONGEST = 2 ** 24;

/** The numbers from `start` up to but not including `end`. */
export function range(start: number, end: number): number[] {
  const length = end - start;
  if (length > LONGEST) throw new OutOfMemoryError(`it needs a list of ${length} items, but the limit is ${LONGEST}`);
  return Array.from({ length }, (_, n) => start + n);
}

export function repeat<T>(item: T, count: number): T[] {
  return range(0, count).map(() => item);
}
