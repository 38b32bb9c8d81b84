import { OutOfMemoryError } from "@rlx/ir";
import { watching } from "./errors.ts";

/** `GPUBufferUsage` is no global in Node. */
const [MAP_READ, COPY_SRC, COPY_DST, UNIFORM, STORAGE] = [0x1, 0x4, 0x8, 0x40, 0x80];

/** Scratch is kept apart from tensors, so that a plan gets the same buffers on every run and its bind groups last. */
const USAGES = {
  tensor: STORAGE | UNIFORM | COPY_SRC | COPY_DST,
  scratch: STORAGE | COPY_SRC | COPY_DST,
  readback: MAP_READ | COPY_DST,
};

const SMALLEST_BYTES = 256;

/** Idle buffers may take this much, or more while all the buffers together stay within the most that was ever in use. */
const IDLE_BYTES = 2 ** 28;

export interface Block {
  readonly id: number;
  readonly buffer: GPUBuffer;
  readonly bytes: number;
  /** The idle blocks of its use and size. */
  readonly shelf: Block[];
  /** An allocation is only known to have failed some time later. */
  readonly failure: Promise<OutOfMemoryError | undefined>;
}

/** Four sizes to an octave, so at most a fifth of a buffer is waste. */
export function sizeClass(bytes: number): number {
  const step = Math.max(2 ** (Math.floor(Math.log2(bytes)) - 2), SMALLEST_BYTES);
  return Math.max(Math.ceil(bytes / step), 1) * step;
}

/** Recycles buffers. The queue runs in order, so a buffer is free again as soon as its last use has been submitted. */
export class Pool {
  usedBytes = 0;
  idleBytes = 0;
  /** The bytes of all the buffers that were ever made. */
  createdBytes = 0;
  private readonly gpu: GPUDevice;
  private readonly largestBytes: number;
  private readonly shelves = new Map<string, Block[]>();
  private readonly used = new Set<Block>();
  /** Oldest first. */
  private readonly idle = new Set<Block>();
  private mostUsedBytes = 0;
  private nextId = 0;

  constructor(gpu: GPUDevice, largestBytes: number) {
    this.gpu = gpu;
    this.largestBytes = largestBytes;
  }

  take(use: keyof typeof USAGES, wanted: number): Block {
    const bytes = Math.min(sizeClass(wanted), this.largestBytes);
    const key = `${use} ${bytes}`;
    if (!this.shelves.has(key)) this.shelves.set(key, []);
    const shelf = this.shelves.get(key)!;
    const block = shelf.pop() ?? this.create(USAGES[use], bytes, shelf);
    if (this.idle.delete(block)) this.idleBytes -= bytes;
    this.used.add(block);
    this.usedBytes += bytes;
    this.mostUsedBytes = Math.max(this.mostUsedBytes, this.usedBytes);
    return block;
  }

  give(block: Block): void {
    if (!this.used.delete(block)) return;
    this.usedBytes -= block.bytes;
    this.idleBytes += block.bytes;
    this.idle.add(block);
    block.shelf.push(block);
  }

  close(): void {
    for (const block of [...this.used, ...this.idle]) this.destroy(block);
  }

  private create(usage: number, bytes: number, shelf: Block[]): Block {
    this.trim(Math.max(IDLE_BYTES, this.mostUsedBytes - this.usedBytes));
    const [buffer, reported] = watching(this.gpu, "out-of-memory", () => this.gpu.createBuffer({ size: bytes, usage }));
    const failure = reported.then((error) => {
      if (!error) return undefined;
      this.destroy(block);
      this.trim(0);
      return new OutOfMemoryError(
        `webgpu: out of memory for a buffer of ${bytes} bytes, with ${this.usedBytes} in use`,
      );
    });
    const block = { id: this.nextId++, buffer, bytes, shelf, failure };
    this.createdBytes += bytes;
    return block;
  }

  private trim(keptBytes: number): void {
    for (const block of this.idle) {
      if (this.idleBytes <= keptBytes) return;
      this.destroy(block);
    }
  }

  private destroy(block: Block): void {
    if (this.used.delete(block)) this.usedBytes -= block.bytes;
    if (this.idle.delete(block)) {
      this.idleBytes -= block.bytes;
      block.shelf.splice(block.shelf.indexOf(block), 1);
    }
    block.buffer.destroy();
  }
}
