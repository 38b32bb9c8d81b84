import { storageClass } from "@rlx/ir";
import { Tensor } from "@rlx/tensor";
import { type LocationOpener, openSource, type Source } from "../source.ts";
import { readHeader } from "./header.ts";

/** Reads each tensor straight into its own array, so the file is never in memory twice. */
export async function readSafetensors(source: Source, openLocation: LocationOpener): Promise<Record<string, Tensor>> {
  const reader = await openSource(source, openLocation);
  try {
    const { entries, dataOffset } = await readHeader(reader);
    const tensors: [string, Tensor][] = [];
    for (const { name, dtype, shape, start, end } of entries) {
      const Storage = storageClass(dtype);
      const storage = new Storage((end - start) / Storage.BYTES_PER_ELEMENT);
      await reader.readInto(new Uint8Array(storage.buffer), dataOffset + start);
      tensors.push([name, Tensor.fromStored({ dtype, shape, storage })]);
    }
    return Object.fromEntries(tensors);
  } finally {
    await reader.close?.();
  }
}
