import type { DType } from "@rlx/ir";
import { laneTypeOf } from "../elements/memory.ts";

/** The dtype that holds a value exactly as its lane does. */
export function laneDType(dtype: DType): DType {
  return dtype === "u32" || dtype === "u64" ? dtype : laneTypeOf(dtype);
}
