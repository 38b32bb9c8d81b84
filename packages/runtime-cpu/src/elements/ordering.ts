import { type DType, isFloat } from "@rlx/ir";
import { bitsOf } from "../math/floats.ts";
import type { Builder, Operand, Vector } from "../vector/builder.ts";
import { bitWidth, fillsUnsignedLanes } from "./lanes.ts";

// Comparisons here give masks as wide as their operands.

export type Extreme = "max" | "min";

export const not = (k: Builder, integers: Vector): Vector => k.op("xor", integers, -1);

export function differs(k: Builder, a: Vector, b: Operand): Vector {
  return a.type === "f32" || a.type === "f64" ? k.compare("ne", a, b) : not(k, k.compare("eq", a, b));
}

export function lessThan(k: Builder, dtype: DType, a: Vector, b: Vector): Vector {
  if (dtype === "bool") return k.op("andNot", b, a);
  if (!fillsUnsignedLanes(dtype)) return k.compare("lt", a, b);
  const topBit = 2 ** (bitWidth(dtype) - 1);
  return k.compare("lt", k.op("xor", a, topBit), k.op("xor", b, topBit));
}

export function atMost(k: Builder, dtype: DType, a: Vector, b: Vector): Vector {
  return isFloat(dtype) ? k.compare("le", a, b) : not(k, lessThan(k, dtype, b, a));
}

/** The larger or the smaller operand. NaN propagates, and -0 is below 0. */
export function extreme(k: Builder, which: Extreme, dtype: DType, a: Vector, b: Vector): Vector {
  if (isFloat(dtype)) return floatExtreme(k, which, a, b);
  if (dtype === "bool") return k.op(which === "max" ? "or" : "and", a, b);
  if (a.type === "i32" && !fillsUnsignedLanes(dtype)) return k.op(which, a, b);
  const ascending = lessThan(k, dtype, a, b);
  return which === "max" ? k.select(ascending, b, a) : k.select(ascending, a, b);
}

/** The same for a float and a known bound, as in relu and clamp. It mostly takes one instruction. */
export function extremeWithLiteral(k: Builder, which: Extreme, x: Vector, bound: number): Vector {
  // The machine's operation picks `x` beside a NaN or between zeros, so a NaN bound and the winning zero need more.
  if (Number.isNaN(bound) || (which === "min" && Object.is(bound, -0))) {
    return floatExtreme(k, which, x, k.constant(x.type, bound));
  }
  const picked = k.op(which, bound, x);
  return which === "max" && Object.is(bound, 0) ? k.add(picked, 0) : picked;
}

/** A mask is a NaN where it is set. */
export function withNaNWhere(k: Builder, x: Vector, mask: Vector): Vector {
  return k.reinterpret(k.op("or", bitsOf(k, x), mask), x.type);
}

/** The machine's operation gives its second operand beside a NaN or between zeros, so both orders are merged. */
function floatExtreme(k: Builder, which: Extreme, a: Vector, b: Vector): Vector {
  const [one, other] = [k.op(which, a, b), k.op(which, b, a)];
  if (which === "min") return k.op("or", one, other);
  return withNaNWhere(k, k.op("and", one, other), k.compare("ne", one, other));
}
