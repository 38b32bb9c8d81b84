import { type DType, evaluate, type Shape, type StoredTensor, scalarFunction } from "@rlx/ir";
import { areEqual } from "../elements.ts";

/** The reference's value of a tensor, and how far from it a correct device may be. */
export interface Estimate {
  readonly shape: Shape;
  readonly tensor: StoredTensor;
  /**
   * For each element, or missing where all are exact. `OPEN` allows anything, NaN too. It is the only error that an
   * integer, a bool, an infinity or a NaN can have.
   */
  readonly errors: Float64Array | undefined;
}

export const OPEN = Infinity;

/** The arithmetic that a float type is computed and accumulated in. */
export interface Precision {
  /** The most that one unit in the last place is of a value. */
  readonly ulp: number;
  readonly leastNormal: number;
  /** Half the largest finite value, so that nothing below it can round to infinity. */
  readonly large: number;
}

const SINGLE: Precision = { ulp: 2 ** -23, leastNormal: 2 ** -126, large: 2 ** 127 };
const DOUBLE: Precision = { ulp: 2 ** -52, leastNormal: 2 ** -1022, large: 2 ** 1023 };

export const precisionOf = (dtype: DType): Precision => (dtype === "f64" ? DOUBLE : SINGLE);

export const doubles = (shape: readonly number[], storage: Float64Array): StoredTensor => ({
  dtype: "f64",
  shape,
  storage,
});

export const valuesOf = (tensor: StoredTensor): Float64Array =>
  evaluate({ kind: "cast", dtype: "f64" }, [tensor])[0]!.storage as Float64Array;

export const errorsOf = ({ tensor, errors }: Estimate): Float64Array =>
  errors ?? new Float64Array(tensor.storage.length);

/** The errors as a tensor, so that primitives can move and combine them. */
export const errorTensor = (x: Estimate): StoredTensor => doubles(x.tensor.shape, errorsOf(x));

export function distance(a: number, b: number): number {
  if (areEqual(a, b)) return 0;
  return Number.isFinite(a - b) ? Math.abs(a - b) : OPEN;
}

/**
 * The error of an element whose unrounded value lies in `[low, high]`. Rounding is monotone, so where both ends round
 * alike, as they mostly do in a half type, the element is exact again.
 */
export function roundedError(dtype: DType): (value: number, low: number, high: number) => number {
  const round = scalarFunction({ kind: "cast", dtype }, ["f64"]) as (x: number) => number;
  return (value, low, high) => Math.max(distance(round(low), value), distance(round(high), value));
}
