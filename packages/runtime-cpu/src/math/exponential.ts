import type { Builder, Vector } from "../vector/builder.ts";
import {
  abs,
  type ByPrecision,
  type Coefficients,
  clamp,
  formatOf,
  forPrecision,
  fromExponentField,
  type Multiple,
  nearestMultiple,
  polynomial,
  subtractMultiple,
} from "./floats.ts";
import { exactSum, type Pair } from "./pairs.ts";

// Everything here writes its argument as n ln 2 + r, with |r| <= ln 2 / 2, so that e^x = 2^n e^r.

/** ln 2 in two pieces. The first has 16 or 41 bits, so its product with any exponent is exact. */
export const LN2: ByPrecision<readonly [number, number]> = {
  f32: [0.693145751953125, 1.428606765330187e-6],
  f64: [0.6931471805601177, -1.7239444525614835e-13],
};

/** e^r for |r| <= ln 2 / 2, to a relative error of 9.2e-8 and 3.7e-18. */
const EXP: ByPrecision<Coefficients> = {
  f32: [1, 0.9999997, 0.4999915, 0.16667648, 0.041897856, 0.008289728],
  f64: [
    1, 1, 0.5000000000000011, 0.16666666666666463, 0.04166666666652864, 0.008333333333471428, 0.001388888894376271,
    0.0001984126954439534, 2.48014930928156e-5, 2.755755961878802e-6, 2.7630226156376814e-7, 2.500698481538796e-8,
  ],
};

/** e^r - 1 = r + r² P(r) for |r| <= ln 2 / 2, to a relative error of 1.4e-8 and 1.8e-17. */
const EXPM1: ByPrecision<Coefficients> = {
  f32: [0.49999997, 0.16666546, 0.04166744, 0.008366259, 0.0013870221],
  f64: [
    0.5000000000000006, 0.16666666666666646, 0.04166666666657606, 0.008333333333361117, 0.0013888888931455846,
    0.00019841269768972655, 2.480150554125439e-5, 2.755737026248359e-6, 2.7625912455732366e-7, 2.5063846440220373e-8,
  ],
};

/** tanh h = h P(h²) for |h| <= ln 2 / 4, to a relative error of 5.5e-8 and 4.1e-18. */
const TANH: ByPrecision<Coefficients> = {
  f32: [1, -0.33331272, 0.13110611],
  f64: [
    1, -0.3333333333333248, 0.13333333332782174, -0.05396825277929211, 0.021869370512253156, -0.008857302007373022,
    0.003444754454613333,
  ],
};

/** From this magnitude on, tanh rounds to ±1, and expm1 of a negative number to -1. */
const SATURATION = 40;

/** An argument whose exponential overflows, but whose n is only one more than the largest exponent. */
const overflowing = (x: Vector): number => (formatOf(x).bias + 1.25) * Math.LN2;

export function exp(k: Builder, x: Vector): Vector {
  const { clamped, count, bits } = countDoublings(k, x);
  const r = subtractMultiple(k, clamped, count, forPrecision(x, LN2));
  return scale(k, polynomial(k, r, forPrecision(x, EXP)), bits);
}

/**
 * The cheapest exp for x <= 0, -Infinity and NaN. In f32 the relative error grows by up to 3e-9 |x|, which is far less
 * than rounding x itself costs. Subnormal results take one more multiplication, without which they may come out as 0.
 */
export function expNonPositive(k: Builder, x: Vector, keepsSubnormals = true): Vector {
  const { bias, mantissaBits } = formatOf(x);
  const headroom = keepsSubnormals ? mantissaBits + 2 : 0;
  const clamped = k.op("max", -(bias + headroom) * Math.LN2, x);
  const { count, bits } = nearestMultiple(k, clamped, Math.LN2, bias + headroom);
  const unit = k.target.fma && x.type === "f32" ? [Math.LN2] : forPrecision(x, LN2);
  const r = subtractMultiple(k, clamped, count, unit);
  const raised = k.mul(polynomial(k, r, forPrecision(x, EXP)), fromExponentField(k, bits));
  return keepsSubnormals ? k.mul(raised, 2 ** -headroom) : raised;
}

/** Close enough to correct rounding that a result which fits the type comes out exact. The low part must be tiny. */
export function expOfPair(k: Builder, { high, low }: Pair): Vector {
  const { clamped, count, bits } = countDoublings(k, high);
  const [leading, trailing] = forPrecision(high, LN2);
  const r = exactSum(k, k.multiplyAdd(count, -leading, clamped), k.multiplyAdd(count, -trailing, low));
  const linear = exactSum(k, 1, r.high);
  const corrections = k.multiplyAdd(r.low, linear.high, linear.low);
  const rest = k.multiplyAdd(k.mul(r.high, r.high), polynomial(k, r.high, forPrecision(high, EXPM1)), corrections);
  return scale(k, k.add(linear.high, rest), bits);
}

export function expm1(k: Builder, x: Vector): Vector {
  const { bias, mantissaBits } = formatOf(x);
  const clamped = clamp(k, x, -SATURATION, overflowing(x));
  const { count, bits } = nearestMultiple(k, clamped, Math.LN2, bias - 1);
  const r = subtractMultiple(k, clamped, count, forPrecision(x, LN2));
  const reduced = k.multiplyAdd(k.mul(r, r), polynomial(k, r, forPrecision(x, EXPM1)), r);
  // 2^n may overflow where the result does not, so this works out half the result.
  const halfPower = fromExponentField(k, bits);
  const half = k.multiplyAdd(halfPower, reduced, k.sub(halfPower, 0.5));
  const negligible = k.compare("lt", abs(k, x), 2 ** -(mantissaBits + 1));
  return k.select(negligible, x, k.add(half, half));
}

/** The addition formula for x = n ln 2 / 2 + h, whose first term has the tanh (2^n - 1) / (2^n + 1). */
export function tanh(k: Builder, x: Vector): Vector {
  const clamped = clamp(k, x, -SATURATION, SATURATION);
  const { count, bits } = nearestMultiple(k, clamped, Math.LN2 / 2, formatOf(x).bias);
  // One piece of ln 2 is enough: the result flattens out faster than the error in h grows.
  const h = subtractMultiple(k, clamped, count, [Math.LN2 / 2]);
  const reduced = k.mul(h, polynomial(k, k.mul(h, h), forPrecision(x, TANH)));
  const power = fromExponentField(k, bits);
  // Negating 1 - 2^n gives -0 for n = 0, which lets a zero keep its sign.
  const below = k.op("xor", k.sub(1, power), -0);
  const above = k.add(power, 1);
  return k.div(k.multiplyAdd(above, reduced, below), k.multiplyAdd(below, reduced, above));
}

/** Finds n for `scale`. At the lower bound both of its factors are 0, so -Infinity meets no slow subnormal. */
function countDoublings(k: Builder, x: Vector): Multiple & { clamped: Vector } {
  const offset = 2 * formatOf(x).bias;
  const clamped = clamp(k, x, -offset * Math.LN2, overflowing(x));
  return { clamped, ...nearestMultiple(k, clamped, Math.LN2, offset) };
}

/** Multiplies by 2^n in two halves, which reach subnormal results and infinity with one rounding. */
function scale(k: Builder, x: Vector, bits: Vector): Vector {
  const half = k.shift("right", bits, 1);
  return k.mul(k.mul(x, fromExponentField(k, half)), fromExponentField(k, k.sub(bits, half)));
}
