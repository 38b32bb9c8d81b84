import type { Case } from "../case.ts";

export type Elements = ArrayLike<number | bigint>;

/** Enough of a result to compare it with one from another process. */
export interface Digest {
  readonly length: number;
  readonly values: Float64Array;
  readonly tolerance: number;
}

/** A prime, so that the places do not keep to the same lanes and columns. */
const PLACES = 50_021;
const FLOAT_TOLERANCE = 1e-4;
const MOMENT_TOLERANCE = 0.1;

export function digestOf(elements: Elements, { random, tolerance }: Pick<Case, "random" | "tolerance">): Digest {
  const { length } = elements;
  const count = Math.min(length, PLACES);
  const spacing = (length - 1) / Math.max(1, count - 1);
  const values = new Float64Array(count).map((_, i) => Number(elements[Math.round(i * spacing)]));
  if (random) return { length, values: moments(values), tolerance: MOMENT_TOLERANCE };
  const isFloat = elements instanceof Float32Array || elements instanceof Float64Array;
  return { length, values, tolerance: tolerance ?? (isFloat ? FLOAT_TOLERANCE : 0) };
}

function moments(values: Float64Array): Float64Array {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
  return Float64Array.of(mean, Math.sqrt(variance));
}

/** How a result differs from the expected one, if it does. No case should give a NaN, so one never agrees. */
export function difference(actual: Digest, expected: Digest): string | undefined {
  if (actual.length !== expected.length) return `${actual.length} elements, not ${expected.length}`;
  const largest = expected.values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const allowed = Math.max(actual.tolerance, expected.tolerance) * largest;
  const place = actual.values.findIndex((value, i) => !(Math.abs(value - expected.values[i]!) <= allowed));
  return place < 0 ? undefined : `${actual.values[place]}, not ${expected.values[place]}`;
}

export interface Witness {
  readonly library: string;
  readonly digest: Digest;
}

/** The result that most libraries share. RLX has one vote for all its targets, and loses a tie. */
export function consensus(witnesses: readonly Witness[]): Witness | undefined {
  const support = ({ library, digest }: Witness): number => {
    const agreeing = witnesses.filter((other) => !difference(other.digest, digest));
    return new Set(agreeing.map((other) => other.library)).size - (library === "rlx" ? 0.5 : 0);
  };
  const votes = witnesses.map(support);
  return witnesses[votes.indexOf(Math.max(...votes))];
}
