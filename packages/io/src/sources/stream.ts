import type { Chunks } from "./platform.ts";
import type { ByteReader } from "./reader.ts";

/** Formats look at the start of a file more than once, so this much of a stream is kept. */
const HEAD_BYTES = 2 ** 12;

/** Reads a stream's bytes by their place in a file, from front to back. */
export class StreamCursor {
  /** Where in the file the first unread byte lies. */
  position: number;
  private readonly stream: ReadableStreamDefaultReader<Uint8Array>;
  private pending: Uint8Array = new Uint8Array(0);

  constructor(stream: ReadableStream<Uint8Array>, position = 0) {
    this.stream = stream.getReader();
    this.position = position;
  }

  /** Skips ahead to `offset` and fills `target`, or as much of it as the stream has. Returns how much that was. */
  async readInto(target: Uint8Array, offset: number): Promise<number> {
    let filled = 0;
    while (filled < target.length) {
      if (this.pending.length === 0) {
        const { done, value } = await this.stream.read();
        if (done) break;
        this.pending = value;
      }
      const skipped = Math.min(offset + filled - this.position, this.pending.length);
      const part = this.pending.subarray(skipped, skipped + target.length - filled);
      target.set(part, filled);
      filled += part.length;
      this.position += skipped + part.length;
      this.pending = this.pending.subarray(skipped + part.length);
    }
    return filled;
  }

  async close(): Promise<void> {
    // A stream that has failed rejects again here, and is just as closed.
    await this.stream.cancel().catch(() => {});
  }
}

/** Serves reads near the start from a copy, and leaves the rest to `readInto`. */
export function keepingHead(size: number, readInto: ByteReader["readInto"]): ByteReader["readInto"] {
  let head: Uint8Array | undefined;
  return async (target, offset) => {
    if (!head) {
      const start = new Uint8Array(Math.min(size, HEAD_BYTES));
      await readInto(start, 0);
      head = start;
    }
    const known = head.subarray(offset, offset + target.length);
    target.set(known);
    if (known.length < target.length) await readInto(target.subarray(known.length), offset + known.length);
  };
}

export interface StreamReader extends ByteReader {
  /** Waits for the stream to end where it should. */
  expectEnd(): Promise<void>;
  close(): Promise<void>;
}

/** A stream of a known size. Beyond its head, reads must go from front to back. */
export function streamReader(stream: ReadableStream<Uint8Array>, size: number, label: string): StreamReader {
  const cursor = new StreamCursor(stream);
  const expect = async (count: number, target: Uint8Array, offset: number): Promise<void> => {
    if ((await cursor.readInto(target, offset)) !== count) throw new Error(`${label} is not ${size} bytes long`);
  };
  return {
    label,
    size,
    readInto: keepingHead(size, (target, offset) => expect(target.length, target, offset)),
    expectEnd: () => expect(0, new Uint8Array(1), size),
    close: () => cursor.close(),
  };
}

// Not every browser has `ReadableStream.from`, or can iterate over a stream.

export function streamOf(chunks: Chunks): ReadableStream<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
}

export async function* chunksOf(stream: ReadableStream<Uint8Array>): Chunks {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}
