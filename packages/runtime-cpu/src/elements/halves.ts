import type { DType } from "@rlx/ir";
import { abs, bitsOf, flipSign, leadingPower } from "../math/floats.ts";
import type { Builder, Vector } from "../vector/builder.ts";

const F16_SMALLEST_NORMAL = 2 ** -14;
/** The first power of two that is too large for f16. */
const F16_OVERFLOW = 2 ** 16;
const F16_NAN_BITS = 0x7e00;
/** How many more mantissa bits f32 has than f16, and how much larger its exponent bias is. */
const EXTRA_BITS = 13;
const EXTRA_BIAS = 112;

/** Zero-extended bits to f32 lanes. */
export function decodeHalf(k: Builder, half: DType, bits: Vector): Vector {
  if (half === "bf16") return inUpperHalf(k, bits);
  return k.target.halfConversions ? k.lanewise("fromHalf", "f32", [bits]) : decodeF16(k, bits);
}

/** f32 lanes to zero-extended bits, with ties to even. */
export function encodeHalf(k: Builder, half: DType, x: Vector): Vector {
  if (half === "bf16") return k.shift("right", carryIntoUpperHalf(k, x), 16);
  return k.target.halfConversions ? k.lanewise("toHalf", "i32", [x]) : encodeF16(k, x);
}

/** The nearest value of the half, still as an f32. */
export function roundToHalf(k: Builder, half: DType, x: Vector): Vector {
  if (half === "bf16") return k.reinterpret(k.op("and", carryIntoUpperHalf(k, x), 0xffff0000), "f32");
  if (k.target.halfConversions) return decodeHalf(k, half, encodeHalf(k, half, x));
  const { sum, shift } = shiftToF16Precision(k, x);
  // There and back, which turns what overflows f16 into infinity.
  const magnitude = k.mul(k.mul(k.sub(sum, shift), 2 ** EXTRA_BIAS), 2 ** -EXTRA_BIAS);
  return flipSign(k, magnitude, x);
}

const inUpperHalf = (k: Builder, bits: Vector): Vector => k.reinterpret(k.shift("left", bits, 16), "f32");

/** Bits whose upper half is the nearest bf16. A NaN is replaced first, since its payload could carry or vanish. */
function carryIntoUpperHalf(k: Builder, x: Vector): Vector {
  const bits = bitsOf(k, k.select(k.compare("ne", x, x), NaN, x));
  const odd = k.op("and", k.shift("right", bits, 16), 1);
  return k.add(k.add(bits, 0x7fff), odd);
}

/** Never forms a subnormal f32, which is slow on some processors. */
function decodeF16(k: Builder, bits: Vector): Vector {
  const unsigned = k.op("and", bits, 0x7fff);
  const normal = k.reinterpret(k.add(k.shift("left", unsigned, EXTRA_BITS), EXTRA_BIAS << 23), "f32");
  const subnormal = k.mul(k.convert(unsigned, "f32"), 2 ** -24);
  const finite = k.select(k.compare("lt", normal, F16_SMALLEST_NORMAL), subnormal, normal);
  const magnitude = k.select(k.compare("lt", normal, F16_OVERFLOW), finite, k.op("or", normal, Infinity));
  return flipSign(k, magnitude, inUpperHalf(k, bits));
}

function encodeF16(k: Builder, x: Vector): Vector {
  const { sum, shift } = shiftToF16Precision(k, x);
  // The count of steps includes the leading one, which adds the last 1 to the exponent field.
  const steps = k.sub(bitsOf(k, sum), bitsOf(k, shift));
  const exponent = k.sub(k.shift("right", bitsOf(k, shift), EXTRA_BITS), (EXTRA_BIAS + EXTRA_BITS + 1) << 10);
  const magnitude = k.select(k.compare("ne", x, x), F16_NAN_BITS, k.add(exponent, steps));
  return k.op("or", magnitude, k.op("and", k.shift("right", bitsOf(k, x), 16), 0x8000));
}

/** Adds to |x| the power of two whose last place is one step of f16 there, so that the addition does the rounding. */
function shiftToF16Precision(k: Builder, x: Vector): { sum: Vector; shift: Vector } {
  const magnitude = k.op("min", F16_OVERFLOW, abs(k, x));
  const shift = k.mul(k.op("max", leadingPower(k, magnitude), F16_SMALLEST_NORMAL), 2 ** EXTRA_BITS);
  return { sum: k.add(magnitude, shift), shift };
}
