import { elementCount } from "@rlx/ir";
import type { Word } from "../vector/program.ts";
import type { Arguments, Slot } from "./blueprint.ts";
import type { KernelBuilder } from "./kernel-builder.ts";

/** Long enough to hide the start of a tile, and short enough to share a small kernel between threads. */
const TILE_CYCLES = 6000;

/** Tiles start on whole cache lines and whole unrolled vectors. */
const VECTOR_GRANULE = 64;

export const roundUp = (value: number, multiple: number): number => Math.ceil(value / multiple) * multiple;

/** The smallest size, in whole granules, that cuts an extent into no more pieces than `most` does. */
export function evenly(extent: number, most: number, granule = 1): number {
  return roundUp(Math.ceil(extent / Math.ceil(extent / Math.max(most, granule))), granule);
}

/** Boxes that cover a kernel's outer axes. */
export class Tiling {
  readonly sizes: readonly number[];
  readonly counts: readonly number[];

  constructor(extents: readonly number[], sizes: readonly number[]) {
    this.sizes = sizes;
    this.counts = extents.map((extent, axis) => Math.ceil(extent / sizes[axis]!));
  }

  /** Boxes of a good amount of work, filled from the last axis. `lastSize` fixes the size along that axis. */
  static byWork(extents: readonly number[], cyclesPerPoint: number, lastIsVector: boolean, lastSize?: number): Tiling {
    let room = Math.max(1, Math.floor(TILE_CYCLES / cyclesPerPoint));
    const sizes = extents.toReversed().map((extent, i) => {
      const size = (i === 0 && lastSize) || evenly(extent, room, i === 0 && lastIsVector ? VECTOR_GRANULE : 1);
      room = Math.max(1, Math.floor(room / Math.min(size, extent)));
      return size;
    });
    return new Tiling(extents, sizes.reverse());
  }

  get tiles(): number {
    return elementCount(this.counts);
  }

  slots(args: Arguments): TileSlots {
    return { sizes: this.sizes.map((size) => args.add(size)), counts: this.counts.map((count) => args.add(count)) };
  }
}

export interface TileSlots {
  readonly sizes: readonly Slot[];
  readonly counts: readonly Slot[];
}

export interface Span {
  readonly axis: number;
  readonly start: Word;
  readonly end: Word;
}

export const wholeAxis = (k: KernelBuilder, axis: number): Span => ({ axis, start: 0, end: k.extent(axis) });

/** Loops over the tiles that this call was given. */
export function forEachTile(k: KernelBuilder, { sizes, counts }: TileSlots, body: (box: Span[]) => void): void {
  k.range(k.parameters[1], k.parameters[2], 1, (tile) => {
    const box = k.unravel(tile, counts).map((index, axis) => {
      const size = k.read(sizes[axis]!);
      const start = k.times(index, size);
      return { axis, start, end: k.plus(start, k.least(size, k.minus(k.extent(axis), start))) };
    });
    body(box);
  });
}
