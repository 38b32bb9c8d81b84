import { is } from "../vector/assembler.ts";
import type { Builder, Vector } from "../vector/builder.ts";
import { abs, flipSign, formatOf, leadingPower } from "./floats.ts";
import { halfPrecision, split } from "./pairs.ts";

/**
 * C's `fmod`, which is exact. It is long division that clears 11 bits of the quotient a step in f32 and 25 in f64,
 * so ordinary operands take one step, and the most distant ones 26 or 84.
 */
export function fmod(k: Builder, dividend: Vector, divisor: Vector): Vector {
  const modulus = abs(k, divisor);
  const magnitude = abs(k, dividend);
  const defined = k.op("and", k.compare("lt", magnitude, Infinity), k.compare("lt", 0, modulus));
  const rest = k.variable(k.select(defined, magnitude, NaN));
  const stepMantissa = k.mul(mantissaOf(k, modulus), 2 ** (1 - halfPrecision(modulus)));

  const unfinished = () => k.compare("le", modulus, rest);
  const pending = k.counter(k.signBits(unfinished()));
  k.while(is.ne(pending, 0), () => {
    // The modulus times a power of two, chosen so that the quotient has at most half the bits of the type.
    const step = k.op("max", modulus, k.mul(stepMantissa, leadingPower(k, rest)));
    const quotient = k.op("floor", k.div(rest, step));
    const { high, low } = split(k, step);
    const left = k.sub(k.sub(rest, k.mul(quotient, high)), k.mul(quotient, low));
    // The division may have rounded up to the next integer.
    const corrected = k.select(k.compare("lt", left, 0), k.add(left, step), left);
    k.assign(rest, k.select(unfinished(), corrected, rest));
    k.set(pending, k.signBits(unfinished()));
  });
  return flipSign(k, rest, dividend);
}

/** A positive number scaled by a power of two into [1, 2). */
function mantissaOf(k: Builder, x: Vector): Vector {
  const { mantissaBits, smallestNormal } = formatOf(x);
  const normal = k.select(k.compare("lt", x, smallestNormal), k.mul(x, 2 ** mantissaBits), x);
  return k.op("or", k.op("andNot", normal, Infinity), 1);
}
