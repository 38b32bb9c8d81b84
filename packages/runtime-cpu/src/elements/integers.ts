import { type DType, isSigned, type Scalar } from "@rlx/ir";
import { is } from "../vector/assembler.ts";
import type { Builder, Vector } from "../vector/builder.ts";
import { bitWidth } from "./lanes.ts";
import { differs } from "./ordering.ts";

// Results here are not yet wrapped to a narrow dtype.

export type ShiftKind = "shiftLeft" | "shiftRight";

export const negateWhere = (k: Builder, x: Vector, mask: Vector): Vector => k.sub(k.op("xor", x, mask), mask);

export function integerAbs(k: Builder, dtype: DType, x: Vector): Vector {
  if (!isSigned(dtype)) return x;
  return x.type === "i32" ? k.op("max", x, k.sub(0, x)) : negateWhere(k, x, k.compare("lt", x, 0));
}

/** A count outside [0, bits) shifts everything out. */
export function shiftByLiteral(k: Builder, kind: ShiftKind, dtype: DType, x: Vector, count: Scalar): Vector {
  const direction = kind === "shiftLeft" ? "left" : isSigned(dtype) ? "rightSigned" : "right";
  const width = bitWidth(dtype);
  if (count >= 0 && count < width) return k.shift(direction, x, Number(count));
  return direction === "rightSigned" ? k.shift(direction, x, width - 1) : k.constant(x.type, 0);
}

/** A barrel shifter, with a stage for each bit of the count. */
export function shiftByLanes(k: Builder, kind: ShiftKind, dtype: DType, x: Vector, count: Vector): Vector {
  const width = bitWidth(dtype);
  const lacks = (bits: number) => k.compare("eq", k.op("and", count, bits), 0);
  let shifted = x;
  for (let step = 1; step < width; step *= 2) {
    shifted = k.select(lacks(step), shifted, shiftByLiteral(k, kind, dtype, shifted, step));
  }
  return k.select(lacks(-width), shifted, shiftByLiteral(k, kind, dtype, x, width));
}

/** A negative exponent gives 0, unless the base is 1 or -1. */
export function integerPow(k: Builder, dtype: DType, base: Vector, exponent: Vector): Vector {
  if (!isSigned(dtype)) return powBySquaring(k, base, exponent);
  const negative = k.compare("lt", exponent, 0);
  const power = powBySquaring(k, base, k.select(negative, k.op("and", exponent, 1), exponent));
  const vanishes = k.op("and", negative, differs(k, integerAbs(k, dtype, base), 1));
  return k.op("andNot", power, vanishes);
}

/** One step for each bit of the longest exponent, which is taken as unsigned. */
function powBySquaring(k: Builder, base: Vector, exponent: Vector): Vector {
  const power = k.variable(k.constant(base.type, 1));
  const square = k.variable(base);
  const bits = k.variable(exponent);
  const pending = k.counter(1);
  k.while(is.ne(pending, 0), () => {
    k.assign(power, k.select(k.compare("eq", k.op("and", bits, 1), 0), power, k.mul(power, square)));
    k.assign(square, k.mul(square, square));
    k.assign(bits, k.shift("right", bits, 1));
    k.set(pending, k.signBits(differs(k, bits, 0)));
  });
  return power;
}
