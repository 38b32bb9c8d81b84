import { allocate, type DType, type Storage, type StoredTensor, type TypedArray, toStored } from "@rlx/ir";
import type { Tensor } from "@rlx/tensor";
import { piecesOf } from "./sources/pieces.ts";
import type { Chunks } from "./sources/platform.ts";
import type { ByteReader } from "./sources/reader.ts";

/** Reads little-endian elements straight into an array of their own. */
export async function readStored(
  reader: ByteReader,
  offset: number,
  dtype: DType,
  shape: readonly number[],
): Promise<StoredTensor> {
  const stored = allocate(dtype, shape);
  for (const piece of piecesOf(stored.storage)) await reader.readInto(piece, offset + piece.byteOffset);
  return stored;
}

/** A tensor's elements as a file holds them. The array must not be changed. */
export async function storageOf(tensor: Tensor): Promise<Storage> {
  const data = (await tensor.view()) as TypedArray;
  return toStored({ dtype: tensor.dtype, shape: tensor.shape, data }, "save").storage;
}

export async function joinChunks(chunks: Chunks): Promise<Uint8Array<ArrayBuffer>> {
  const parts: Uint8Array[] = [];
  for await (const chunk of chunks) parts.push(chunk);
  const size = parts.reduce((total, part) => total + part.length, 0);
  const bytes = allocate("u8", [size]).storage as Uint8Array<ArrayBuffer>;
  let offset = 0;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}
