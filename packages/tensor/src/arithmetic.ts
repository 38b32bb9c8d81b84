import { asOp, DTypeError, extremes, isFloat, isHalf, isInteger, isSigned, type Literal } from "@rlx/ir";
import { lazy } from "./lazy/builder.ts";
import type { LazyNode } from "./lazy/node.ts";
import { commonType, convert, isLiteral, type Loose, loosen, promote, type TensorLike } from "./operands.ts";
import { floatType } from "./promotion.ts";

// The binary ops whose dtypes take more than promotion. Methods and functions share them.

/** As literals, these let the compiler replace `pow` with a few multiplications or a square root. */
const COMMON_EXPONENTS: ReadonlySet<Literal> = new Set([-2, -1, -0.5, 0, 0.5, 1, 2, 3, 4]);

export function addNodes(a: Loose, b: TensorLike): LazyNode {
  const [x, y] = promote("add", a, b);
  return x.shape.dtype === "bool" ? asOp("add", () => lazy.or(x, y)) : lazy.add(x, y);
}

/** Scales a half type in f32, as PyTorch does: a factor such as 1e5 may not fit even where the result does. */
function scaledHalf(op: "mul" | "div", a: Loose, b: Loose): LazyNode | undefined {
  const dtype = commonType(a, b);
  if (!isHalf(dtype) || !(isLiteral(a) || isLiteral(b))) return undefined;
  return lazy.cast(lazy[op](convert(op, a, "f32"), convert(op, b, "f32")), dtype);
}

export function multiplyNodes(a: Loose, b: TensorLike): LazyNode {
  const scaled = scaledHalf("mul", a, loosen("mul", b));
  if (scaled) return scaled;
  const [x, y] = promote("mul", a, b);
  return x.shape.dtype === "bool" ? asOp("mul", () => lazy.and(x, y)) : lazy.mul(x, y);
}

/** A binary op whose result is a float whatever its operands are. */
export function floatOp(op: "div" | "atan2", a: Loose, b: TensorLike): LazyNode {
  const other = loosen(op, b);
  const scaled = op === "div" && scaledHalf(op, a, other);
  if (scaled) return scaled;
  const dtype = floatType(commonType(a, other));
  return lazy[op](convert(op, a, dtype), convert(op, other, dtype));
}

export function power(base: Loose, exponent: TensorLike): LazyNode {
  if (!isLiteral(exponent)) return lazy.pow(...promote("pow", base, exponent));
  const dtype = commonType(base, exponent);
  if (isInteger(dtype) && Number(exponent) < 0) {
    throw new DTypeError(`pow: ${dtype} cannot be raised to the negative power ${exponent}; cast it to a float first`);
  }
  const node = COMMON_EXPONENTS.has(exponent) ? lazy.constant(exponent, dtype) : convert("pow", exponent, dtype);
  return lazy.pow(convert("pow", base, dtype), node);
}

const RELATIONS = {
  eq: (a: number, b: number) => a === b,
  ne: (a: number, b: number) => a !== b,
  lt: (a: number, b: number) => a < b,
  le: (a: number, b: number) => a <= b,
  gt: (a: number, b: number) => a > b,
  ge: (a: number, b: number) => a >= b,
};

export type Comparison = keyof typeof RELATIONS;

/** Integers compare exactly, with any number and with each other, even where no dtype holds both sides. */
export function compare(op: Comparison, a: LazyNode, b: TensorLike): LazyNode {
  const other = loosen(op, b);
  if (isInteger(a.shape.dtype) && typeof other !== "boolean") {
    if (isLiteral(other)) return compareWithNumber(op, a, other);
    if (isInteger(other.shape.dtype) && isFloat(commonType(a, other))) return compareAcrossSigns(op, a, other);
  }
  return lazy[op](...promote(op, a, b));
}

function compareWithNumber(op: Comparison, x: LazyNode, value: number | bigint): LazyNode {
  const { dtype } = x.shape;
  const [low, high] = extremes(dtype);
  const against = (whole: number | bigint): LazyNode =>
    convert(op, Number.isSafeInteger(whole) ? whole : BigInt(whole), dtype);
  if (value >= low && value <= high) {
    if (typeof value === "bigint" || Number.isInteger(value)) return lazy[op](x, against(value));
    if (op === "lt" || op === "le") return lazy.le(x, against(Math.floor(value)));
    if (op === "gt" || op === "ge") return lazy.gt(x, against(Math.floor(value)));
  }
  // Every element now compares with the value as zero does. Using `x` keeps its placement and its faults.
  return RELATIONS[op](0, Number(value)) ? lazy.eq(x, x) : lazy.ne(x, x);
}

/** One side is u64 and the other signed. A negative element decides by itself, and any other fits in u64. */
function compareAcrossSigns(op: Comparison, a: LazyNode, b: LazyNode): LazyNode {
  const signed = isSigned(a.shape.dtype) ? a : b;
  const ifNegative = signed === a ? RELATIONS[op](-1, 0) : RELATIONS[op](0, -1);
  const otherwise = lazy[op](lazy.cast(a, "u64"), lazy.cast(b, "u64"));
  return lazy.where(lazy.lt(signed, lazy.like(signed, 0)), lazy.constant(ifNegative), otherwise);
}
