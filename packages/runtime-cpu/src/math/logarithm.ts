import type { Builder, Vector } from "../vector/builder.ts";
import { LN2 } from "./exponential.ts";
import { anyLane, bitsOf, formatOf, forPrecision, polynomial } from "./floats.ts";
import { exactProduct, exactSum, multiplyPairs, nudge, type Pair } from "./pairs.ts";

/** log(1 + f) = f + f² P(f) for 1 + f between √½ and √2, to 2.3 ulp of f32. */
const LOG1P = [-0.5000026, 0.33334658, -0.24973725, 0.19911578, -0.1722203, 0.1613261, -0.10079634];

/** With s = f / (2 + f) over the same range, log(1 + f) = 2s + s³ P(s²) to a relative error of 1.2e-18. */
const ATANH = [
  0.6666666666666734, 0.3999999999941652, 0.2857142874207289, 0.22222198599095, 0.18183563219833535,
  0.15314074110819217, 0.14795752327683517,
];

/** Likewise log(1 + f) = 2s + ⅔ s³ + s⁵ P(s²), to a relative error of 7.6e-23. */
const ATANH_TAIL = [
  0.3999999999999998, 0.2857142857144384, 0.22222222217789595, 0.18181818844030928, 0.15384558424654338,
  0.13336264692383154, 0.11675776009322522, 0.1198179821477261,
];

/** What ⅔ loses as an f64. */
const TWO_THIRDS_LOW = 2 ** -53 / 3;

const SQRT_HALF_BITS = { f32: 0x3f3504f3n, f64: 0x3fe6a09e667f3bcdn };

/** x = 2^exponent (1 + fraction), with 1 + fraction between √½ and √2. */
interface Decomposition {
  /** Where the logarithm is infinite or NaN, so is this. */
  readonly exponent: Vector;
  readonly fraction: Vector;
}

export function log(k: Builder, x: Vector): Vector {
  const { exponent, fraction } = decompose(k, x);
  return k.multiplyAdd(exponent, Math.LN2, logNearOne(k, fraction));
}

export function log1p(k: Builder, x: Vector): Vector {
  const sum = k.add(x, 1);
  // What the sum lost to rounding, to first order. It is NaN only beside an infinite result, and `max` drops that.
  const correction = k.op("max", k.div(k.sub(x, k.sub(sum, 1)), sum), -1);
  return k.op("or", k.add(log(k, sum), correction), k.op("and", x, -0));
}

/** The logarithm of an f64 to about 64 bits. Where it is not finite, the low part means nothing. */
export function logAsPair(k: Builder, x: Vector): Pair {
  const { exponent, fraction } = decompose(k, x);
  const divisor = exactSum(k, 2, fraction);
  const quotient = k.div(fraction, divisor.high);
  const product = exactProduct(k, quotient, divisor.high);
  const remainder = k.sub(k.sub(fraction, product.high), k.multiplyAdd(quotient, divisor.low, product.low));
  const s = { high: quotient, low: k.div(remainder, divisor.high) };

  const square = multiplyPairs(k, s, s);
  const tail = k.mul(square.high, polynomial(k, square.high, ATANH_TAIL));
  const curve = multiplyPairs(k, square, nudge(k, exactSum(k, 2 / 3, tail), TWO_THIRDS_LOW));
  const nearOne = multiplyPairs(k, s, nudge(k, exactSum(k, 2, curve.high), curve.low));

  const sum = exactSum(k, k.mul(exponent, LN2.f64[0]), nearOne.high);
  return nudge(k, sum, k.multiplyAdd(exponent, LN2.f64[1], nearOne.low));
}

/** log(1 + f). In f64 a polynomial in f would be so long that a division is cheaper. */
function logNearOne(k: Builder, f: Vector): Vector {
  if (f.type === "f32") return k.multiplyAdd(k.mul(f, f), polynomial(k, f, LOG1P), f);
  const s = k.div(f, k.add(f, 2));
  const square = k.mul(s, s);
  // 2s = f - sf, which keeps the rounding of s out of the leading term.
  return k.multiplyAdd(s, k.sub(k.mul(square, polynomial(k, square, ATANH)), f), f);
}

function decompose(k: Builder, x: Vector): Decomposition {
  const { mantissaBits, smallestNormal } = formatOf(x);
  const usual = decomposeNormal(k, x);
  const exponent = k.variable(usual.exponent);
  const fraction = k.variable(usual.fraction);
  // Raising the exponent field by one wraps infinity and NaN round, so one comparison finds all but positive normals.
  const raised = k.add(bitsOf(k, x), 2 ** mantissaBits);
  k.if(anyLane(k, k.compare("lt", raised, 2 ** (mantissaBits + 1))), () => {
    const subnormal = k.compare("lt", x, smallestNormal);
    const scaled = decomposeNormal(k, k.select(subnormal, k.mul(x, 2 ** mantissaBits), x));
    const finite = k.select(subnormal, k.sub(scaled.exponent, mantissaBits), scaled.exponent);
    const ifPositive = k.select(k.compare("lt", x, Infinity), finite, x);
    const otherwise = k.select(k.compare("eq", x, 0), -Infinity, k.constant(x.type, NaN));
    k.assign(exponent, k.select(k.compare("lt", 0, x), ifPositive, otherwise));
    k.assign(fraction, scaled.fraction);
  });
  return { exponent, fraction };
}

function decomposeNormal(k: Builder, x: Vector): Decomposition {
  const { mantissaBits } = formatOf(x);
  const start = forPrecision(x, SQRT_HALF_BITS);
  const distance = k.sub(bitsOf(k, x), start);
  const exponent = k.convert(k.shift("rightSigned", distance, mantissaBits), "i32");
  const mantissa = k.add(k.op("and", distance, 2 ** mantissaBits - 1), start);
  return { exponent: k.convert(exponent, x.type), fraction: k.sub(k.reinterpret(mantissa, x.type), 1) };
}
