import { byteSize, type DType, isFloat, isHalf, isInteger, isSigned, type Scalar } from "@rlx/ir";
import type { Builder, Vector } from "../vector/builder.ts";
import type { LaneType } from "../vector/program.ts";
import { roundToHalf } from "./halves.ts";

/**
 * The lanes that hold a dtype. They are canonical: a bool is a mask, a narrow integer is extended to 32 bits, and a
 * half is an f32 that the half can represent.
 */
export function laneTypeOf(dtype: DType): LaneType {
  const wide = byteSize(dtype) === 8;
  if (isFloat(dtype)) return wide ? "f64" : "f32";
  return wide ? "i64" : "i32";
}

export const bitWidth = (dtype: DType): number => byteSize(dtype) * 8;

/** Whether the dtype has values that its signed lanes take for negative. */
export const fillsUnsignedLanes = (dtype: DType): boolean => dtype === "u32" || dtype === "u64";

/** One value of the dtype in every lane. */
export function constantElements(k: Builder, dtype: DType, value: Scalar): Vector {
  return k.constant(laneTypeOf(dtype), dtype === "bool" ? -value : value);
}

/** Rounds or wraps lanes to the dtype. */
export function normalize(k: Builder, dtype: DType, vector: Vector): Vector {
  if (isHalf(dtype)) return roundToHalf(k, dtype, vector);
  const spareBits = 32 - bitWidth(dtype);
  if (!isInteger(dtype) || spareBits <= 0) return vector;
  if (!isSigned(dtype)) return k.op("and", vector, -1 >>> spareBits);
  return k.shift("rightSigned", k.shift("left", vector, spareBits), spareBits);
}
