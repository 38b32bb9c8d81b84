import { refusal } from "../sources/identify.ts";
import { type ByteReader, readBytes } from "../sources/reader.ts";
import { isRecord, MAX_HEADER_BYTES, type Metadata, parseJsonObject, quote, textFieldsOf } from "./header.ts";

/** A `model.safetensors.index.json`. */
export interface ShardIndex {
  /** The file that holds each tensor. */
  readonly weightMap: Readonly<Record<string, string>>;
  readonly metadata: Metadata;
}

export async function readShardIndex(reader: ByteReader): Promise<ShardIndex> {
  const refuse = refusal(reader.label, "safetensors index");
  const { size } = reader;
  if (size > MAX_HEADER_BYTES) throw refuse(`it has ${size} bytes, and the limit is ${MAX_HEADER_BYTES}`);
  const index = parseJsonObject(await readBytes(reader, 0, size), (problem) => refuse(`it ${problem}`));
  if (!isRecord(index.weight_map)) {
    const complaint = "error" in index ? `, and says ${quote(JSON.stringify(index.error))}` : "";
    throw refuse(`it is JSON with no "weight_map"${complaint}`);
  }
  for (const [name, path] of Object.entries(index.weight_map)) {
    if (typeof path !== "string") throw refuse(`it gives no file name for tensor ${quote(name)}`);
  }
  return { weightMap: textFieldsOf(index.weight_map), metadata: textFieldsOf(index.metadata) };
}
