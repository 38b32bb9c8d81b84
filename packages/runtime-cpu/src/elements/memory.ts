import { byteSize, type DType, isHalf, isInteger, isSigned } from "@rlx/ir";
import type { Place } from "../vector/assembler.ts";
import type { Builder, Layout, Vector } from "../vector/builder.ts";
import type { Element, LaneType } from "../vector/program.ts";
import { decodeHalf, encodeHalf } from "./halves.ts";
import { laneTypeOf } from "./lanes.ts";

export { laneTypeOf };

/** Where the lanes are. The dtype says how each is stored. */
export type ElementLayout = Omit<Layout, "element">;

/** Reads stored elements into canonical lanes. */
export function loadElements(k: Builder, dtype: DType, place: Place, layout: ElementLayout = {}): Vector {
  return decode(k, dtype, k.load(storedType(dtype), place, { ...layout, element: elementOf(dtype) }));
}

/** Also takes lanes that are not yet rounded or wrapped, since storing does both. */
export function storeElements(
  k: Builder,
  dtype: DType,
  place: Place,
  vector: Vector,
  layout: ElementLayout = {},
): void {
  k.store(place, encode(k, dtype, vector), { ...layout, element: elementOf(dtype) });
}

/** Lane i is element `indices[i]` (an i32) from the place. Every lane is read. */
export function gatherElements(k: Builder, dtype: DType, place: Place, indices: Vector): Vector {
  return decode(k, dtype, k.gather(storedType(dtype), place, indices, elementOf(dtype)));
}

const storedType = (dtype: DType): LaneType => (isHalf(dtype) ? "i32" : laneTypeOf(dtype));

function elementOf(dtype: DType): Element {
  return { bytes: byteSize(dtype) as Element["bytes"], signed: isInteger(dtype) && isSigned(dtype) };
}

function decode(k: Builder, dtype: DType, stored: Vector): Vector {
  if (dtype === "bool") return k.compare("lt", 0, stored);
  return isHalf(dtype) ? decodeHalf(k, dtype, stored) : stored;
}

function encode(k: Builder, dtype: DType, vector: Vector): Vector {
  if (dtype === "bool") return k.op("and", vector, 1);
  return isHalf(dtype) ? encodeHalf(k, dtype, vector) : vector;
}
