import { type DType, type Storage, storageClass } from "@rlx/ir";
import type { Region } from "../engine.ts";

/** Writes an integer, which may be negative or an address, to an 8-byte slot. A 32-bit target reads its low half. */
export function writeWord(cells: Uint32Array, byteOffset: number, value: number): void {
  cells[byteOffset / 4] = value;
  cells[byteOffset / 4 + 1] = Math.floor(value / 2 ** 32);
}

export function viewOf(region: Region, dtype: DType, count: number): Storage {
  return new (storageClass(dtype))(region.buffer() as ArrayBuffer, region.byteOffset, count);
}

/** Copies between arrays of one class. */
export function copyInto(destination: Storage, source: Storage, offset = 0): void {
  (destination as Uint8Array).set(source as Uint8Array, offset);
}
