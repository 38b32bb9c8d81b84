import { type DType, type Scalar, storageClass } from "@rlx/ir";
import { at, is } from "../vector/assembler.ts";
import type { Vector } from "../vector/builder.ts";
import type { Word } from "../vector/program.ts";
import type { Slot } from "./blueprint.ts";
import type { KernelBuilder } from "./kernel-builder.ts";
import { laneDType } from "./lane-dtype.ts";

/** A record holds a flag, a bit for each lane at fault, and the lanes. */
const [RAISED, LANE_BITS, LANES] = [0, 4, 64];
export const FAULT_RECORD_BYTES = LANES + 128;

/** If any lane of the mask is set, the first thread to get here writes down the values. The kernel goes on. */
export function reportFault(k: KernelBuilder, slot: Slot, mask: Vector, values: Vector, count: Word | undefined): void {
  const all = k.signBits(mask);
  const bits = count === undefined ? all : k.word("and", all, k.minus(k.word("shl", 1, count), 1));
  k.if(is.ne(bits, 0), () => {
    const record = k.inRegister(k.read(slot));
    k.if(is.eq(k.atomic("exchange", at(record, RAISED), 1), 0), () => {
      k.storeWord(at(record, LANE_BITS), bits, 4);
      k.store(at(record, LANES), values);
    });
  });
}

export const isRaised = (cells: Uint32Array, record: number): boolean => cells[(record + RAISED) / 4] !== 0;

/** The value in the first lane at fault. */
export function readFault(cells: Uint32Array, record: number, dtype: DType): Scalar {
  const bits = cells[(record + LANE_BITS) / 4]!;
  const lane = 31 - Math.clz32(bits & -bits);
  const lanes = new (storageClass(laneDType(dtype)))(
    cells.buffer as ArrayBuffer,
    cells.byteOffset + record + LANES,
    lane + 1,
  );
  return lanes[lane]!;
}
