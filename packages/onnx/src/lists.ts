/** The numbers from `start` up to but not including `end`. */
export function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, n) => start + n);
}

export function repeat<T>(item: T, count: number): T[] {
  return Array.from({ length: count }, () => item);
}
