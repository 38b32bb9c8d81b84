import { type ByteReader, blobReader, type ReadOptions, unreadable } from "./reader.ts";
import { keepingHead, StreamCursor } from "./stream.ts";

/** A file of up to this size is downloaded whole. */
const SMALL_FILE_BYTES = 2 ** 22;
/** Reading through a gap of up to this size is quicker than a new request. */
const SMALL_GAP_BYTES = 2 ** 20;

/** Reads a URL as it arrives. Reading in order takes one request, and a jump takes a range request. */
export function openUrl(url: string | URL, options: ReadOptions): Promise<ByteReader> {
  const label = String(url).slice(0, 200);
  return reporting(label, options, async () => {
    const response = await request(url, 0, options);
    if (response.status === 416) return blobReader(new Blob([]), label);
    const size = sizeOf(response);
    const isWhole = size === undefined || (size <= SMALL_FILE_BYTES && size === lengthOf(response));
    return isWhole
      ? blobReader(await download(response, options), label)
      : rangeReader({ url, label, size, options }, response);
  });
}

interface RemoteFile {
  readonly url: string | URL;
  readonly label: string;
  readonly size: number;
  readonly options: ReadOptions;
}

function rangeReader({ url, label, size, options }: RemoteFile, first: Response): ByteReader {
  const version = versionOf(first);
  let cursor: StreamCursor | undefined = new StreamCursor(first.body!);
  /** The whole file, once the server has shown that it cannot jump. */
  let copy: ByteReader | undefined;

  async function pause(): Promise<void> {
    await cursor?.close();
    cursor = undefined;
  }

  async function jumpTo(offset: number): Promise<void> {
    await pause();
    const response = await request(url, offset, options);
    if (versionOf(response) !== version || sizeOf(response, offset) !== size) {
      await response.body?.cancel();
      throw new Error("it changed on the server while it was being read");
    }
    const start = response.status === 206 ? offset : 0;
    if (offset - start <= SMALL_GAP_BYTES) cursor = new StreamCursor(response.body!, start);
    else copy = blobReader(await download(response, options), label);
  }

  async function fill(target: Uint8Array, offset: number): Promise<void> {
    for (let filled = 0; filled < target.length; ) {
      const wanted = offset + filled;
      const jumps = !copy && (!cursor || wanted < cursor.position || wanted - cursor.position > SMALL_GAP_BYTES);
      if (jumps) await jumpTo(wanted);
      if (copy) return copy.readInto(target.subarray(filled), wanted);
      const count = await cursor!.readInto(target.subarray(filled), wanted);
      // Some servers send a long range in parts, so an end is only final if a new request brought nothing.
      if (jumps && count === 0) throw new Error(`it is truncated: byte ${wanted} of ${size} never came`);
      filled += count;
      if (filled < target.length) await pause();
    }
  }

  const readInto = keepingHead(size, (target, offset) => reporting(label, options, () => fill(target, offset)));
  return { label, size, readInto, pause, close: pause };
}

/** Asking for a range, even from 0, also asks for the bytes uncompressed, so their length is the file's. */
async function request(url: string | URL, offset: number, { signal }: ReadOptions): Promise<Response> {
  const response = await fetch(url, { signal, headers: { range: `bytes=${offset}-` } });
  if (response.ok) return response;
  await response.body?.cancel();
  // No range fits an empty file.
  if (response.status === 416) return response;
  throw new Error(`the server answered ${response.status} ${response.statusText}`);
}

function lengthOf({ headers }: Response): number | undefined {
  const length = headers.get("content-length");
  const isEncoded = (headers.get("content-encoding") ?? "identity") !== "identity";
  return length === null || isEncoded ? undefined : Number(length);
}

/** The size of the whole file, from a response that was asked to start at `offset`. */
function sizeOf(response: Response, offset = 0): number | undefined {
  const length = lengthOf(response);
  if (response.status !== 206) return length;
  // Another origin may hide this header.
  const total = /\/(\d+)$/.exec(response.headers.get("content-range") ?? "")?.[1];
  return total ? Number(total) : length === undefined ? undefined : offset + length;
}

function versionOf({ headers }: Response): string | null {
  return headers.get("etag") ?? headers.get("last-modified");
}

/** The body as a `Blob`, which a browser may keep on disk. */
function download(response: Response, { onProgress }: ReadOptions): Promise<Blob> {
  const total = lengthOf(response);
  let loaded = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      loaded += chunk.length;
      onProgress?.({ loaded, total });
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter)).blob();
}

async function reporting<Result>(label: string, { signal }: ReadOptions, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    signal?.throwIfAborted();
    // `fetch` says only that it failed, and keeps the reason in the cause.
    const { cause } = error as Error;
    throw unreadable(
      label,
      cause instanceof Error ? new Error(`${(error as Error).message} (${cause.message})`) : error,
    );
  }
}
