import { byteSize, type DType } from "@rlx/ir";
import type { Builder, Vector } from "../vector/builder.ts";
import { castElements, wrapToI32, wrapToI64 } from "./casts.ts";
import { negateWhere } from "./integers.ts";
import { atMost } from "./ordering.ts";

/** Shrinks an estimate by more than its four roundings can have raised it. */
const UNDERESTIMATE = 1 - 2 ** -50;

/** The truncated quotient, not yet wrapped. It is worked out in floats, so a zero divisor gives junk but no trap. */
export function integerQuotient(k: Builder, dtype: DType, a: Vector, b: Vector): Vector {
  if (dtype === "u64") return quotientOfU64(k, a, b);
  if (dtype === "i64") return quotientOfI64(k, a, b);
  // In a float with more bits than the integers, a quotient never rounds up to the next whole number.
  const float = byteSize(dtype) === 4 ? "f64" : "f32";
  const quotient = k.div(castElements(k, a, dtype, float), castElements(k, b, dtype, float));
  return float === "f32" ? k.convert(quotient, "i32") : wrapToI32(k, k.op("trunc", quotient));
}

export function integerRemainder(k: Builder, dtype: DType, a: Vector, b: Vector): Vector {
  return k.sub(a, k.mul(integerQuotient(k, dtype, a, b), b));
}

function quotientOfI64(k: Builder, a: Vector, b: Vector): Vector {
  const [negativeA, negativeB] = [k.compare("lt", a, 0), k.compare("lt", b, 0)];
  const magnitude = quotientOfU64(k, negateWhere(k, a, negativeA), negateWhere(k, b, negativeB));
  return negateWhere(k, magnitude, k.op("xor", negativeA, negativeB));
}

/** The first estimate falls short by at most 2^15, and the second, made from what is left, by at most 1. */
function quotientOfU64(k: Builder, a: Vector, b: Vector): Vector {
  const reciprocal = k.div(UNDERESTIMATE, castElements(k, b, "u64", "f64"));
  const estimate = (x: Vector) => wrapToI64(k, k.op("floor", k.mul(castElements(k, x, "u64", "f64"), reciprocal)));
  const leftOver = (quotient: Vector) => k.sub(a, k.mul(quotient, b));
  const first = estimate(a);
  const second = k.add(first, estimate(leftOver(first)));
  return k.sub(second, atMost(k, "u64", b, leftOver(second)));
}
