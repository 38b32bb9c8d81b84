import { describe, RlxError, type Storage } from "@rlx/ir";
import { Tensor } from "@rlx/tensor";
import { readStored, storageOf } from "../elements.ts";
import { piecesOf } from "../sources/pieces.ts";
import type { Chunks } from "../sources/platform.ts";
import type { ByteReader } from "../sources/reader.ts";
import { encodeNpyHeader, readNpyHeader } from "./header.ts";

export async function readNpy(reader: ByteReader): Promise<Tensor> {
  const { dtype, shape, isBigEndian, isFortranOrder, dataOffset } = await readNpyHeader(reader);
  const stored = await readStored(reader, dataOffset, dtype, isFortranOrder ? shape.toReversed() : shape);
  if (isBigEndian) swapBytes(stored.storage);
  const tensor = Tensor.fromStored(stored);
  return isFortranOrder ? tensor.transpose() : tensor;
}

export async function* npyChunks(caller: string, tensor: Tensor): Chunks {
  if (!(tensor instanceof Tensor)) throw new RlxError(`${caller}: expected a tensor, got ${describe(tensor)}`);
  yield encodeNpyHeader(caller, tensor.dtype, tensor.shape);
  yield* piecesOf(await storageOf(tensor));
}

function swapBytes(storage: Storage): void {
  const width = storage.BYTES_PER_ELEMENT;
  for (const bytes of piecesOf(storage)) {
    for (let start = 0; start < bytes.length; start += width) {
      for (let low = start, high = start + width - 1; low < high; low++, high--) {
        const byte = bytes[low]!;
        bytes[low] = bytes[high]!;
        bytes[high] = byte;
      }
    }
  }
}
