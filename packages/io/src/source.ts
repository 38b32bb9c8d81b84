import { RlxError } from "@rlx/ir";

/** Where a file comes from: its bytes, a `Blob`, a `URL`, or a string, which is a path in Node and a URL in a browser. */
export type Source = ArrayBufferLike | ArrayBufferView | Blob | URL | string;

/** Random access to a file's bytes. */
export interface ByteReader {
  /** What to call the file in an error. */
  readonly label: string;
  readonly size: number;
  /** Fills `target` with the bytes from `offset` on. */
  readInto(target: Uint8Array, offset: number): Promise<void>;
  close?(): Promise<void>;
}

/** Opens a string or a URL in the way of one platform. */
export type LocationOpener = (location: string | URL) => Promise<ByteReader>;

export async function openSource(source: Source, openLocation: LocationOpener): Promise<ByteReader> {
  if (typeof source === "string" || source instanceof URL) return openLocation(source);
  if (source instanceof Blob) return blobReader(source, "the blob");
  if (ArrayBuffer.isView(source))
    return bytesReader(new Uint8Array(source.buffer, source.byteOffset, source.byteLength));
  if (typeof source?.byteLength === "number") return bytesReader(new Uint8Array(source));
  throw new RlxError(
    `a source must be bytes, a Blob, a URL or a string, but got ${source === null ? "null" : typeof source}`,
  );
}

/** Fetches a URL. The body goes into a `Blob`, which a browser may keep on disk. */
export async function download(url: string | URL): Promise<ByteReader> {
  const label = String(url).slice(0, 200);
  try {
    const response = await fetch(url);
    if (response.ok) return blobReader(await response.blob(), label);
    await response.body?.cancel();
    throw new Error(`the server answered ${response.status} ${response.statusText}`);
  } catch (cause) {
    throw unreadable(label, cause);
  }
}

export function unreadable(label: string, cause: unknown): RlxError {
  return new RlxError(`cannot read ${label}: ${cause instanceof Error ? cause.message : cause}`, { cause });
}

function bytesReader(bytes: Uint8Array): ByteReader {
  return {
    label: "the data",
    size: bytes.length,
    readInto: async (target, offset) => target.set(bytes.subarray(offset, offset + target.length)),
  };
}

function blobReader(blob: Blob, label: string): ByteReader {
  return {
    label,
    size: blob.size,
    readInto: async (target, offset) =>
      target.set(new Uint8Array(await blob.slice(offset, offset + target.length).arrayBuffer())),
  };
}
