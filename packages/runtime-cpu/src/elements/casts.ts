import { byteSize, type DType, isFloat, isHalf, isSigned } from "@rlx/ir";
import { bitsOf, clamp, roundingShift } from "../math/floats.ts";
import type { Builder, Vector } from "../vector/builder.ts";
import { bitWidth, laneTypeOf, normalize } from "./lanes.ts";
import { differs } from "./ordering.ts";

const LOW_WORD = 0xffffffffn;

/** The f64s 2^52 and 2^84, whose mantissas count in ones and in units of 2^32. */
const ONES_BITS = 0x4330000000000000n;
const HIGH_WORDS_BITS = 0x4530000000000000n;

/** The `cast` primitive, on canonical lanes. */
export function castElements(k: Builder, vector: Vector, from: DType, to: DType): Vector {
  if (from === to) return vector;
  if (to === "bool") return k.convert(differs(k, vector, 0), "i32");
  if (from === "bool") return maskToNumber(k, vector, to);
  if (isHalf(to)) return normalize(k, to, castElements(k, vector, from, "f32"));
  if (isFloat(from)) return isFloat(to) ? k.convert(vector, laneTypeOf(to)) : floatToInteger(k, vector, to);
  if (isFloat(to)) return to === "f32" ? integerToF32(k, vector, from) : integerToF64(k, vector, from);
  const resized = k.convert(vector, laneTypeOf(to));
  return from === "u32" && resized.type === "i64" ? k.op("and", resized, LOW_WORD) : normalize(k, to, resized);
}

/** The low 32 bits of a whole f64 below 2^51 in magnitude. */
export const wrapToI32 = (k: Builder, whole: Vector): Vector => k.convert(inLowBits(k, whole), "i32");

/** The low 64 bits of a whole f64 below 2^83 in magnitude. */
export function wrapToI64(k: Builder, whole: Vector): Vector {
  const high = k.op("floor", k.mul(whole, 2 ** -32));
  const low = k.multiplyAdd(high, -(2 ** 32), whole);
  return k.op("or", k.shift("left", inLowBits(k, high), 32), k.op("and", inLowBits(k, low), LOW_WORD));
}

const inLowBits = (k: Builder, whole: Vector): Vector => bitsOf(k, k.add(whole, roundingShift(whole)));

function maskToNumber(k: Builder, mask: Vector, to: DType): Vector {
  const one = k.constant(laneTypeOf(to), 1);
  return k.op("and", k.reinterpret(k.convert(mask, byteSize(to) === 8 ? "i64" : "i32"), one.type), one);
}

/** Truncates and saturates, and NaN gives 0. Narrow integers saturate as i32 and then wrap. */
function floatToInteger(k: Builder, x: Vector, to: DType): Vector {
  if (byteSize(to) < 4) return normalize(k, to, floatToInteger(k, x, "i32"));
  const end = 2 ** (bitWidth(to) - (isSigned(to) ? 1 : 0));
  const number = k.select(k.compare("eq", x, x), x, 0);
  const truncated = truncate(k, clamp(k, number, isSigned(to) ? -end : 0, end), to);
  // The largest integer has no float of its own, so clamping alone cannot give it.
  return k.select(k.compare("lt", number, end), truncated, BigInt(end) - 1n);
}

function truncate(k: Builder, x: Vector, to: DType): Vector {
  if (to === "i32") return k.convert(x, "i32");
  const whole = k.convert(k.op("trunc", x), "f64");
  return to === "u32" ? wrapToI32(k, whole) : wrapToI64(k, whole);
}

function integerToF32(k: Builder, x: Vector, from: DType): Vector {
  if (x.type === "i64") return k.convert(integerToF64(k, withStickyLowBits(k, x, from), from), "f32");
  if (from !== "u32") return k.convert(x, "f32");
  const high = k.convert(k.shift("right", x, 16), "f32");
  return k.multiplyAdd(high, 2 ** 16, k.convert(k.op("and", x, 0xffff), "f32"));
}

function integerToF64(k: Builder, x: Vector, from: DType): Vector {
  if (from === "u32") return k.add(k.convert(k.op("xor", x, 2 ** 31), "f64"), 2 ** 31);
  if (x.type === "i32") return k.convert(x, "f64");
  // Each word becomes the mantissa of a float, a signed one after a bias of 2^31. Only the last addition rounds.
  const bias = isSigned(from) ? 2 ** 31 : 0;
  const high = k.reinterpret(k.op("xor", k.shift("right", x, 32), HIGH_WORDS_BITS + BigInt(bias)), "f64");
  const low = k.reinterpret(k.op("or", k.op("and", x, LOW_WORD), ONES_BITS), "f64");
  return k.add(k.sub(high, 2 ** 84 + bias * 2 ** 32 + 2 ** 52), low);
}

/** Folds the 11 lowest bits of a huge integer into the next one. It then fits an f64, and rounds to f32 as before. */
function withStickyLowBits(k: Builder, x: Vector, from: DType): Vector {
  const lowBits = 2 ** 11 - 1;
  const sticky = k.op("andNot", k.op("or", x, k.add(k.op("and", x, lowBits), lowBits)), lowBits);
  const excess = k.shift("right", isSigned(from) ? k.add(x, 2 ** 52) : x, 53);
  return k.select(k.compare("eq", excess, 0), x, sticky);
}
