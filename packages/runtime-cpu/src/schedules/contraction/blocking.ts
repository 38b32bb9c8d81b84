import { alignBytes } from "@rlx/runtime";
import type { Target } from "../../vector/target.ts";
import { cheapest, lanesOf } from "../costs.ts";
import type { TileShape } from "../register-tile.ts";
import { evenly, roundUp } from "../tiles.ts";
import type { Blocking } from "./code.ts";

/** A contraction as `batch` products of `rows` by `segments * steps` by `columns`. */
export interface Problem {
  readonly batch: number;
  readonly rows: number;
  readonly columns: number;
  readonly segments: number;
  readonly steps: number;
  readonly shape: TileShape;
  readonly laneBytes: number;
  /** The cycles to pack one element of the second operand. It is 0 where that is in panels already. */
  readonly packCycles: number;
  /** The cycles to finish one element of the result. */
  readonly epilogueCycles: number;
}

/** A strip of this depth takes 12 KB of L1. It fixes the order of every sum, so it is the same on all machines. */
const MOST_STEPS = 512;
const MOST_ROWS = 1536;

const TILE_START = 200;
const SEGMENT_START = 6;
const ROW_START = 12;
/** The cycles to bring one element of an operand in from the outer caches. */
const FETCH = 0.25;

/** The cycles for one tile. Two multiply-adds start each cycle, and each takes four. */
export function tileCycles(problem: Problem, rows: number, columns: number, target: Target): number {
  const { segments, steps, shape, laneBytes, packCycles, epilogueCycles } = problem;
  const registers = (Math.ceil(columns / lanesOf(target)) * laneBytes) / 4;
  const panels = Math.ceil(columns / (shape.vectors * lanesOf(target)));
  const strips = Math.ceil(rows / shape.rows);
  const perStep = Math.max((roundUp(rows, 2) * registers) / 2, strips * panels * 4);
  const perDepth = perStep + columns * (packCycles + FETCH) + rows * FETCH;
  const starts = TILE_START + strips * panels * (segments + 4) * SEGMENT_START + rows * ROW_START;
  return segments * steps * perDepth + rows * columns * epilogueCycles + starts;
}

/** The sizes that cut an extent into 1, 2, 3, 4, 6, 8, 12, ... times as many pieces as it needs at least. */
function blockSizes(extent: number, most: number, granule: number): number[] {
  const fewest = Math.ceil(extent / most);
  const pieces = [fewest, fewest + 1, fewest + 2, fewest + 3];
  for (let more = 2 * fewest; more * granule < 2 * extent; more *= 2) pieces.push(more, more * 1.5);
  return [...new Set(pieces.map((count) => roundUp(Math.ceil(extent / count), granule)))];
}

export interface Tiles {
  readonly blocking: Blocking<number>;
  readonly tiles: number;
  readonly cycles: number;
  readonly scratchBytes: number;
}

/** Cuts a problem into the tiles that the threads finish soonest. */
export function block(problem: Problem, target: Target, threads: number): Tiles {
  const { batch, rows, columns, segments, steps, shape, laneBytes, packCycles } = problem;
  const width = shape.vectors * lanesOf(target);
  const stepsPerBlock = evenly(steps, MOST_STEPS);
  const segmentsPerBlock = evenly(segments, Math.max(1, Math.floor(MOST_STEPS / steps)));
  const depth = segmentsPerBlock * stepsPerBlock;
  // The packed block takes half of L2, and leaves the rest to the rows and sums that pass through.
  const mostColumns = Math.max(
    width,
    Math.min(2048, Math.floor(target.cacheBytes / 2 / (depth * laneBytes * width)) * width),
  );

  const options = blockSizes(rows, MOST_ROWS, shape.rows).flatMap((rowsPerBlock) =>
    blockSizes(columns, mostColumns, width).map((columnsPerBlock) => {
      const [rowBlocks, columnBlocks] = [Math.ceil(rows / rowsPerBlock), Math.ceil(columns / columnsPerBlock)];
      const largest = tileCycles(problem, Math.min(rows, rowsPerBlock), Math.min(columns, columnsPerBlock), target);
      const average = tileCycles(problem, rows / rowBlocks, columns / columnBlocks, target);
      const tiles = batch * rowBlocks * columnBlocks;
      // Threads never run at quite the same speed, so the last tile is partly waited for.
      const finish = Math.max(largest, Math.ceil(tiles / threads) * average) + (threads > 1 ? largest / 4 : 0);
      return { rowsPerBlock, columnsPerBlock, rowBlocks, columnBlocks, tiles, cycles: tiles * average, finish };
    }),
  );
  const { tiles, cycles, finish: _, ...sizes } = cheapest(options, ({ finish }) => finish)!;

  // The padding keeps panels, and rows of sums, out of each other's cache sets.
  const panelBytes = packCycles > 0 ? depth * width * laneBytes + 64 : segments * steps * width * laneBytes;
  const sumRowBytes = sizes.columnsPerBlock * laneBytes + 64;
  const sumStripBytes = depth < segments * steps ? shape.rows * sumRowBytes : 0;
  const sumsOffset = packCycles > 0 ? alignBytes((sizes.columnsPerBlock / width) * panelBytes) : 0;
  const rowTableOffset = sumsOffset + (sumStripBytes > 0 ? sizes.rowsPerBlock : shape.rows) * sumRowBytes;
  const segmentTableOffset = rowTableOffset + (sizes.rowsPerBlock + shape.rows) * target.wordBytes;
  const blocking = {
    ...sizes,
    ...{ rows, segments, segmentsPerBlock, stepsPerBlock },
    ...{ panelBytes, sumRowBytes, sumStripBytes, sumsOffset, rowTableOffset, segmentTableOffset },
  };
  return { blocking, tiles, cycles, scratchBytes: segmentTableOffset + segmentsPerBlock * target.wordBytes };
}
