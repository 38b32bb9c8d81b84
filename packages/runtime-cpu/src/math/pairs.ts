import type { Builder, Operand, Vector } from "../vector/builder.ts";
import { bitsOf, formatOf } from "./floats.ts";

/** The unevaluated sum `high + low`, which has about twice the precision of one float. */
export interface Pair {
  readonly high: Vector;
  readonly low: Vector;
}

/** How many leading bits `split` keeps in the high part: 12 for f32 and 26 for f64. */
export const halfPrecision = (x: Vector): number => (formatOf(x).mantissaBits + 1) >> 1;

/** Two halves, short enough to multiply without rounding. Masking, unlike Dekker's split, cannot overflow. */
export function split(k: Builder, x: Vector): Pair {
  const dropped = formatOf(x).mantissaBits + 1 - halfPrecision(x);
  const high = k.reinterpret(k.op("and", bitsOf(k, x), -(2 ** dropped)), x.type);
  return { high, low: k.sub(x, high) };
}

/** Exact if `|larger| >= |smaller|`, or if the sum needs no rounding. */
export function exactSum(k: Builder, larger: Operand, smaller: Vector): Pair {
  const high = k.add(larger, smaller);
  return { high, low: k.sub(smaller, k.sub(high, larger)) };
}

export function exactProduct(k: Builder, a: Vector, b: Vector): Pair {
  const high = k.mul(a, b);
  const negated = k.op("xor", high, -0);
  if (k.target.fma) return { high, low: k.multiplyAdd(a, b, negated) };
  const x = split(k, a);
  const y = split(k, b);
  const leading = k.multiplyAdd(x.high, y.high, negated);
  const crossed = k.multiplyAdd(x.low, y.high, k.multiplyAdd(x.high, y.low, leading));
  return { high, low: k.multiplyAdd(x.low, y.low, crossed) };
}

export function multiplyPairs(k: Builder, a: Pair, b: Pair): Pair {
  const { high, low } = exactProduct(k, a.high, b.high);
  return { high, low: k.multiplyAdd(a.high, b.low, k.multiplyAdd(a.low, b.high, low)) };
}

/** Adds to the low part only. */
export const nudge = (k: Builder, { high, low }: Pair, amount: Operand): Pair => ({ high, low: k.add(low, amount) });
