import { at } from "../vector/assembler.ts";
import type { Builder, Vector } from "../vector/builder.ts";
import {
  anyLane,
  bitsOf,
  formatOf,
  forPrecision,
  fromExponentField,
  nearestMultiple,
  roundingShift,
  subtractMultiple,
} from "./floats.ts";
import { exactSum } from "./pairs.ts";

/** An angle as `quadrant * π/2 + rest`, with |rest| up to about π/4. */
export interface ReducedAngle {
  /** Integer lanes, of which only the low two bits count. */
  readonly quadrant: Vector;
  readonly rest: Vector;
}

/** Up to these angles, subtracting a multiple of π/2 piece by piece is accurate even beside a zero of sin or cos. */
const MODERATE = { f32: 2 ** 17, f64: 2 ** 20 };

/** π/2 in pieces: three whole f32s for fused steps, and f64s whose leading pieces have 33 bits. */
const HALF_PI = {
  f32: [1.5707963705062866, -4.371138828673793e-8, -1.7151245100058819e-15],
  widened: [1.5707963267341256, 6.077100506506192e-11],
  f64: [1.5707963267341256, 6.077100506303966e-11, 2.0222662487111665e-21, 8.4784276603689e-32],
};

/** 2/π in hexadecimal, from the point on. */
const TWO_OVER_PI =
  "a2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561b7246e3a424dd2e006492eea09d1921c" +
  "fe1deb1cb129a73ee88235f52ebb4484e99c7026b45f7e413991d639835339f49c845f8bbdf9283b1ff897ffde05980f" +
  "ef2f118b5a0a6d1f6d367ecf27cb09b74f463f669e5fea2d7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d08";

/** A few products of two such digits add up exactly in an f64. */
const DIGIT_BITS = 24;
const RADIX = 2 ** DIGIT_BITS;

/** How many digits an angle spans, and how many columns of its product with 2/π the worst cancellation needs. */
const SPAN = { f32: { digits: 2, columns: 5 }, f64: { digits: 4, columns: 7 } };

/** For an angle that is not negative. Infinity and NaN leave a NaN. */
export function reduceAngle(k: Builder, angle: Vector): ReducedAngle {
  const moderate = reduceModerate(k, angle);
  const quadrant = k.variable(moderate.quadrant);
  const rest = k.variable(moderate.rest);
  const isHuge = k.compare("lt", forPrecision(angle, MODERATE), angle);
  k.if(anyLane(k, isHuge), () => {
    const huge = reduceHuge(k, angle);
    k.assign(quadrant, k.select(isHuge, k.convert(huge.quadrant, quadrant.type), quadrant));
    k.assign(rest, k.select(isHuge, k.convert(huge.rest, rest.type), rest));
  });
  return { quadrant, rest };
}

function reduceModerate(k: Builder, angle: Vector): ReducedAngle {
  const { count, bits: quadrant } = nearestMultiple(k, angle, Math.PI / 2);
  if (angle.type === "f64" || k.target.fma) {
    return { quadrant, rest: subtractMultiple(k, angle, count, forPrecision(angle, HALF_PI)) };
  }
  const rest = subtractMultiple(k, k.convert(angle, "f64"), k.convert(count, "f64"), HALF_PI.widened);
  return { quadrant, rest: k.convert(rest, "f32") };
}

/**
 * Payne and Hanek's reduction, in 64-bit lanes: long multiplication by 2/π, from the column of the units down. The
 * columns above that are whole turns, so they are never formed.
 */
function reduceHuge(k: Builder, angle: Vector): ReducedAngle {
  const wide = k.convert(angle, "f64");
  const span = forPrecision(angle, SPAN);
  const place = leadingPlace(k, wide);
  const digits = digitsFrom(k, wide, place, span.digits);
  const factors = digitsOfTwoOverPi(k, angle, place);

  const zero = k.constant("f64", 0);
  let [whole, fraction, lost] = [zero, zero, zero];
  for (let column = 0; column < span.columns; column++) {
    const products = digits.map((digit, i) => k.mul(digit, factors[column + span.digits - 1 - i]!));
    const total = products.reduce((sum, product) => k.add(sum, product));
    const sum = exactSum(k, fraction, k.mul(total, RADIX ** -column));
    const carry = k.op("round", sum.high);
    [whole, fraction, lost] = [k.add(whole, carry), k.sub(sum.high, carry), k.add(lost, sum.low)];
  }
  return { quadrant: bitsOf(k, k.add(whole, roundingShift(whole))), rest: k.mul(k.add(fraction, lost), Math.PI / 2) };
}

/** The power of the radix that the first digit of an f64 stands for, as an i32 from 0 up. */
function leadingPlace(k: Builder, x: Vector): Vector {
  const { mantissaBits, bias } = formatOf(x);
  const field = k.convert(k.shift("right", bitsOf(k, x), mantissaBits), "i32");
  const exponent = k.op("max", k.sub(field, bias), 0);
  return k.shift("right", k.mul(exponent, Math.ceil(2 ** 16 / DIGIT_BITS)), 16);
}

function digitsFrom(k: Builder, x: Vector, place: Vector, count: number): Vector[] {
  const field = k.sub(formatOf(x).bias, k.mul(place, DIGIT_BITS));
  let rest = k.mul(x, fromExponentField(k, k.convert(field, "i64")));
  return Array.from({ length: count }, () => {
    const digit = k.op("floor", rest);
    rest = k.mul(k.sub(rest, digit), RADIX);
    return digit;
  });
}

/** The digits of 2/π that meet the angle's in some column. Each lane picks its own from a table in scratch memory. */
function digitsOfTwoOverPi(k: Builder, angle: Vector, place: Vector): Vector[] {
  const { digits, columns } = forPrecision(angle, SPAN);
  const table = [...Array<string>(digits).fill("0"), ...TWO_OVER_PI.match(/.{6}/g)!];
  const length = digits + columns - 1;
  const lastPlace = Math.floor(formatOf(angle).bias / DIGIT_BITS);
  for (const [i, digit] of table.slice(0, lastPlace + length).entries()) {
    k.storeWord(at(k.scratch, i * 4), Number.parseInt(digit, 16), 4);
  }
  const first = k.op("min", place, lastPlace);
  return Array.from({ length }, (_, i) => k.convert(k.gather("i32", at(k.scratch, i * 4), first), "f64"));
}
