import type { Scalar } from "../data/scalar.ts";
import { zeroDivisorFault } from "../errors.ts";

// Scalar arithmetic where JavaScript's own differs from C's and PyTorch's.

export function roundHalfToEven(x: number): number {
  const nearest = Math.round(x);
  return nearest - x === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
}

/** JavaScript makes NaN of 1 to the power of NaN, and of 1 or -1 to an infinite power. */
export function floatPower(base: number, exponent: number): number {
  return base === 1 || (base === -1 && Math.abs(exponent) === Infinity) ? 1 : base ** exponent;
}

/** The low 64 bits of the power. A negative exponent gives the truncated reciprocal. */
export function integerPower(base: bigint, exponent: bigint): bigint {
  if (exponent < 0n) return base === 1n || base === -1n ? base ** (exponent & 1n) : 0n;
  let power = 1n;
  for (let square = base, rest = exponent; rest > 0n; rest >>= 1n) {
    if (rest & 1n) power = BigInt.asIntN(64, power * square);
    square = BigInt.asIntN(64, square * square);
  }
  return power;
}

/** Any count outside [0, 64) shifts every bit out. Smaller dtypes lose theirs when the result wraps. */
export function shiftCount(count: bigint): bigint {
  return count < 0n || count > 64n ? 64n : count;
}

export function nonZero<T extends Scalar>(divisor: T): T {
  if (divisor === 0 || divisor === 0n) throw zeroDivisorFault();
  return divisor;
}

export function greater(a: bigint, b: bigint): bigint {
  return b - a > 0n ? b : a;
}

export function lesser(a: bigint, b: bigint): bigint {
  return b - a < 0n ? b : a;
}
