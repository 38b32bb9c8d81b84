import type { Builder, Vector } from "../vector/builder.ts";
import { exp, expOfPair } from "./exponential.ts";
import { abs, clamp, flipSign } from "./floats.ts";
import { log, logAsPair } from "./logarithm.ts";
import { exactProduct } from "./pairs.ts";

/** An exponent this large acts like infinity on every base but ±1, where it gives 1 and not NaN. */
const HUGE_EXPONENT = 2 ** 70;

/** Beyond this, exp gives 0 or infinity. */
const SATURATED_EXP = 1000;

/** C's `pow`. exp(y log x) loses as many bits as y log x has before the point, so it is worked out with spare ones. */
export function pow(k: Builder, base: Vector, exponent: Vector): Vector {
  const power = base.type === "f32" ? powInF64 : powInPairs;
  const magnitude = power(k, abs(k, base), clamp(k, exponent, -HUGE_EXPONENT, HUGE_EXPONENT));

  const whole = isWhole(k, exponent);
  const odd = k.op("andNot", whole, isWhole(k, k.mul(exponent, 0.5)));
  const signed = k.select(odd, flipSign(k, magnitude, base), magnitude);
  const finiteNegative = k.op("and", k.compare("lt", base, 0), k.compare("lt", -Infinity, base));
  const result = k.select(k.op("andNot", finiteNegative, whole), NaN, signed);
  return k.select(k.op("or", k.compare("eq", base, 1), k.compare("eq", exponent, 0)), 1, result);
}

const isWhole = (k: Builder, x: Vector): Vector => k.compare("eq", k.op("trunc", x), x);

function powInF64(k: Builder, base: Vector, exponent: Vector): Vector {
  const product = k.mul(k.convert(exponent, "f64"), log(k, k.convert(base, "f64")));
  return k.convert(exp(k, product), "f32");
}

function powInPairs(k: Builder, base: Vector, exponent: Vector): Vector {
  const logarithm = logAsPair(k, base);
  const { high, low } = exactProduct(k, logarithm.high, exponent);
  const inRange = k.compare("lt", abs(k, high), SATURATED_EXP);
  return expOfPair(k, { high, low: k.select(inRange, k.multiplyAdd(logarithm.low, exponent, low), 0) });
}
