import { is } from "../vector/assembler.ts";
import { type Builder, maskType, type Operand, type Vector } from "../vector/builder.ts";
import type { Condition } from "../vector/program.ts";

/** Something that differs between the two float types. */
export interface ByPrecision<T> {
  readonly f32: T;
  readonly f64: T;
}

/** A polynomial, from the constant term up. */
export type Coefficients = readonly number[];

export const forPrecision = <T>(x: Vector, choices: ByPrecision<T>): T =>
  x.type === "f32" ? choices.f32 : choices.f64;

const FORMATS = {
  f32: { bits: 32, mantissaBits: 23, bias: 127, smallestNormal: 2 ** -126 },
  f64: { bits: 64, mantissaBits: 52, bias: 1023, smallestNormal: 2 ** -1022 },
};

export const formatOf = (x: Vector) => forPrecision(x, FORMATS);

export const bitsOf = (k: Builder, x: Vector): Vector => k.reinterpret(x, maskType(x.type));

export const abs = (k: Builder, x: Vector): Vector => k.op("andNot", x, -0);

/** Negates `x` where the sign bit of `source` is set. */
export const flipSign = (k: Builder, x: Vector, source: Vector): Vector => k.op("xor", x, k.op("and", source, -0));

/** The largest power of two up to |x|, or 0 for a subnormal. Infinity has the bits of the exponent field. */
export const leadingPower = (k: Builder, x: Vector): Vector => k.op("and", x, Infinity);

/** NaN stays NaN. */
export const clamp = (k: Builder, x: Vector, low: Operand, high: Operand): Vector =>
  k.op("min", high, k.op("max", low, x));

/** A condition for `if` and `while`. */
export const anyLane = (k: Builder, mask: Vector): Condition => is.ne(k.signBits(mask), 0);

/** Horner's rule. */
export function polynomial(k: Builder, x: Vector, coefficients: Coefficients): Vector {
  const leading = k.constant(x.type, coefficients.at(-1)!);
  return coefficients.slice(0, -1).reduceRight((sum, coefficient) => k.multiplyAdd(sum, x, coefficient), leading);
}

/** `x + x³ P(x²)`. Adding `x` last keeps the rounding errors of the rest small. */
export function oddSeries(k: Builder, x: Vector, square: Vector, coefficients: Coefficients): Vector {
  return k.multiplyAdd(k.mul(x, square), polynomial(k, square, coefficients), x);
}

/** Adding this to a small float rounds it to an integer, which then stands in the low bits of the sum. */
export const roundingShift = (x: Vector): number => 1.5 * 2 ** formatOf(x).mantissaBits;

export interface Multiple {
  /** The integer nearest to `x / unit`, as a float. */
  readonly count: Vector;
  /** Integer lanes whose low bits are `count + offset`. */
  readonly bits: Vector;
}

/** How many times `unit` goes into `x`, for counts below 2^22 (f32) or 2^51 (f64). */
export function nearestMultiple(k: Builder, x: Vector, unit: number, offset = 0): Multiple {
  const shift = roundingShift(x) + offset;
  const shifted = k.multiplyAdd(x, 1 / unit, shift);
  return { count: k.sub(shifted, shift), bits: bitsOf(k, shifted) };
}

/** `x - count * unit`, where the unit is a sum of pieces that are short enough for the leading steps to be exact. */
export function subtractMultiple(k: Builder, x: Vector, count: Vector, pieces: readonly number[]): Vector {
  return pieces.reduce((rest, piece) => k.multiplyAdd(count, -piece, rest), x);
}

/** The float whose exponent field is the low bits of each integer lane. A field of zero gives 0. */
export function fromExponentField(k: Builder, field: Vector): Vector {
  const type = field.type === "i32" ? "f32" : "f64";
  return k.reinterpret(k.shift("left", field, FORMATS[type].mantissaBits), type);
}
