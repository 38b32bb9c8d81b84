import { byteSize, type DType, FormatError, MAX_RANK } from "@rlx/ir";
import type { ByteReader } from "../source.ts";

/** A tensor in a safetensors file. `start` and `end` count from the first byte after the header. */
export interface Entry {
  readonly name: string;
  readonly dtype: DType;
  readonly shape: readonly number[];
  readonly start: number;
  readonly end: number;
}

export interface Header {
  readonly entries: readonly Entry[];
  /** Where in the file the tensors' bytes begin. */
  readonly dataOffset: number;
}

const LENGTH_BYTES = 8;
/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;
const SNIFFED_BYTES = 64;

const DTYPE_NAMES: Readonly<Record<string, DType>> = {
  BOOL: "bool",
  I8: "i8",
  I16: "i16",
  I32: "i32",
  I64: "i64",
  U8: "u8",
  U16: "u16",
  U32: "u32",
  U64: "u64",
  F16: "f16",
  BF16: "bf16",
  F32: "f32",
  F64: "f64",
};

/** What people most often have in hand when they think that they have weights. */
const IMPOSTORS: readonly (readonly [start: RegExp, problem: string])[] = [
  [/^version https:\/\/git-lfs/, "it is a Git LFS pointer; `git lfs pull` fetches the file itself"],
  [/^\s*<(!doctype|html|head|body|\?xml|!--)/i, "it is an HTML page; check that the address is that of the raw file"],
  [/^PK.{2}/s, "it is a zip archive, such as a PyTorch checkpoint; convert it first"],
  [/^GGUF/, "it is a GGUF file"],
];

type Refuse = (problem: string) => FormatError;

/** Reads the header, and checks that its tensors cover the rest of the file exactly. */
export async function readHeader(reader: ByteReader): Promise<Header> {
  const refuse: Refuse = (problem) => new FormatError(`${reader.label} is not a valid safetensors file: ${problem}`);
  const json = new Uint8Array(await readHeaderLength(reader, refuse));
  await reader.readInto(json, LENGTH_BYTES);

  const entries = Object.entries(parseJson(json, refuse))
    .filter(([name]) => name !== "__metadata__")
    .map(([name, fields]) => parseEntry(name, fields, refuse));
  const dataOffset = LENGTH_BYTES + json.length;
  checkCoverage(entries, reader.size - dataOffset, refuse);
  return { entries, dataOffset };
}

async function readHeaderLength(reader: ByteReader, refuse: Refuse): Promise<number> {
  if (reader.size < LENGTH_BYTES) throw refuse(`it is truncated: ${reader.size} bytes cannot hold a header`);
  const start = new Uint8Array(Math.min(reader.size, SNIFFED_BYTES));
  await reader.readInto(start, 0);
  const length = new DataView(start.buffer).getBigUint64(0, true);
  if (length > MAX_HEADER_BYTES) {
    const text = new TextDecoder().decode(start);
    const impostor = IMPOSTORS.find(([pattern]) => pattern.test(text));
    throw refuse(impostor?.[1] ?? `its header claims ${length} bytes, and the limit is ${MAX_HEADER_BYTES}`);
  }
  const available = reader.size - LENGTH_BYTES;
  if (length > available) throw refuse(`it is truncated: its header needs ${length} bytes, but ${available} follow`);
  return Number(length);
}

function parseJson(bytes: Uint8Array, refuse: Refuse): Record<string, unknown> {
  let header: unknown;
  try {
    header = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    throw refuse(`its header is not JSON (${(error as Error).message})`);
  }
  if (!isRecord(header)) throw refuse("its header is not a JSON object");
  return header;
}

function parseEntry(name: string, fields: unknown, refuse: Refuse): Entry {
  const refuseTensor = (problem: string): FormatError => refuse(`tensor ${quote(name)} ${problem}`);
  if (!isRecord(fields)) throw refuseTensor("is not described by an object");
  const { dtype: dtypeName, shape, data_offsets: offsets } = fields;
  if (typeof dtypeName !== "string") throw refuseTensor("has no dtype");
  if (!Object.hasOwn(DTYPE_NAMES, dtypeName)) {
    throw refuseTensor(`has the dtype ${quote(dtypeName)}, which is none of ${Object.keys(DTYPE_NAMES).join(", ")}`);
  }
  if (!isSizeList(shape) || shape.length > MAX_RANK)
    throw refuseTensor(`has a shape that is not a list of up to ${MAX_RANK} sizes`);
  if (!isSizeList(offsets) || offsets.length !== 2)
    throw refuseTensor("has data_offsets that are not two byte offsets");

  const dtype = DTYPE_NAMES[dtypeName]!;
  const [start, end] = offsets as [number, number];
  const bytes = shape.reduce((total, size) => total * size, byteSize(dtype));
  if (bytes !== end - start) {
    throw refuseTensor(
      `is ${dtype}[${shape.join(", ")}], which takes ${bytes} bytes, but its offsets span ${end - start}`,
    );
  }
  return { name, dtype, shape, start, end };
}

/** Overlaps would let a small file ask for any amount of memory. */
function checkCoverage(entries: readonly Entry[], dataBytes: number, refuse: Refuse): void {
  let covered = 0;
  for (const { name, start, end } of entries.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (end > dataBytes) {
      throw refuse(
        `it is truncated: tensor ${quote(name)} ends at byte ${end} of the data, but there are ${dataBytes}`,
      );
    }
    if (start < covered) throw refuse(`tensor ${quote(name)} overlaps the one before it`);
    if (start > covered) throw refuse(`${start - covered} bytes before tensor ${quote(name)} belong to no tensor`);
    covered = end;
  }
  if (covered < dataBytes) throw refuse(`its last ${dataBytes - covered} bytes belong to no tensor`);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isSizeList(value: unknown): value is number[] {
  return Array.isArray(value) && value.every((size) => Number.isSafeInteger(size) && size >= 0);
}

function quote(text: string): string {
  return JSON.stringify(text.slice(0, 200));
}
