import { elementCount } from "@rlx/ir";
import { accessesOf, type Kernel, reductionDepths, splitRows, withAxes } from "@rlx/runtime";
import type { Target } from "../vector/target.ts";
import { movedLast, outerAndInner } from "./axes.ts";
import type { Context } from "./context.ts";
import { arithmeticCycles, cheapest, isHeavy, lanesOf, pointCycles } from "./costs.ts";
import type { Launch } from "./launch.ts";
import { endingFor } from "./loops.ts";
import { scheduleMap } from "./map.ts";
import { alignSmallOperands } from "./restage.ts";
import { BLOCK_STEPS, launchRow } from "./row-code.ts";
import { MOST_STASHED } from "./row-passes.ts";
import { Tiling } from "./tiles.ts";

/** Folding a vector's lanes is a chain of dependent shuffles. */
const FOLD_CYCLES = 20;
/** The most block sums that one total takes. Longer rows are split, which makes their sum a tree. */
const MOST_BLOCKS = 256;
const MOST_WINDOW_POINTS = 27;
const MOST_STASH_BYTES = 1 << 22;

/** With fewer independent rows than this, long ones are split to keep threads busy. It must not depend on the threads. */
const FEW_ROWS = 16;
const CHUNK_POINTS = 1 << 14;
/** Prefetchers follow this many streams. */
const FAR_ROWS = 16;
const FAR_STRIDE = 256;

/** The cycles for one point with vectors along an axis. */
function axisCycles(kernel: Kernel, axis: number, target: Target): number {
  const cycles = pointCycles(kernel, axis, target);
  if (axis >= 0 && axis < kernel.outerRank) return cycles;
  const folds = kernel.terms.filter(({ kind }) => kind === "reduce").length;
  return cycles + (folds * FOLD_CYCLES) / Math.max(1, elementCount(kernel.extents.slice(kernel.outerRank)));
}

/** The cycles for a whole row kernel. */
export function rowCycles(kernel: Kernel, target: Target): number {
  const options = [-1, ...kernel.extents.keys()].map((axis) => axisCycles(kernel, axis, target));
  return Math.min(...options) * elementCount(kernel.extents);
}

/** Puts the axis that vectors are cheapest along last among the inner axes, or else last among the outer ones. */
function orient(source: Kernel, { target }: Context): { kernel: Kernel; along: boolean } {
  const { outer, inner } = outerAndInner(source);
  const vector = cheapest([...outer, ...inner].reverse(), ({ from }) => axisCycles(source, from, target))!;
  const kernel = withAxes(source, movedLast(outer, vector), movedLast(inner, vector));
  return { kernel, along: inner.includes(vector) };
}

/** How many points of each row one chunk should have, if the rows are better split. */
function chunkPoints(kernel: Kernel, along: boolean, width: number): number | undefined {
  const inner = kernel.extents.slice(kernel.outerRank);
  const rows = elementCount(kernel.extents.slice(0, kernel.outerRank));
  const length = elementCount(inner);
  const blockLength = BLOCK_STEPS * (along ? width : 1);
  const blocks = (length / inner.at(-1)!) * Math.ceil(inner.at(-1)! / blockLength);
  const mostAccurate = MOST_BLOCKS * Math.min(blockLength, inner.at(-1)!);
  // Splitting costs a kernel with several passes its stash and its locality.
  const isLarge = rows * length >= CHUNK_POINTS * (Math.max(...reductionDepths(kernel.terms)) > 1 ? 16 : 4);
  const groups = along ? rows : rows / width;
  const isFar = !along && accessesOf(kernel).some(({ strides }) => Math.abs(strides.at(-1)!) >= FAR_STRIDE);
  if (isFar && isLarge && length > 2 * FAR_ROWS) return FAR_ROWS;
  const points = Math.min(mostAccurate, Math.max(BLOCK_STEPS, Math.floor(CHUNK_POINTS / (along ? 1 : rows))));
  return (blocks > MOST_BLOCKS || (isLarge && groups < FEW_ROWS)) && length > points ? points : undefined;
}

export function scheduleRow(source: Kernel, context: Context): Launch[] {
  const { kernel, launches } = alignSmallOperands(source, context);
  return [...launches, ...scheduleAligned(kernel, context)];
}

function scheduleAligned(source: Kernel, context: Context): Launch[] {
  const { target } = context;
  const lanes = lanesOf(target);
  const { kernel, along } = orient(source, context);
  const { extents, outerRank, terms } = kernel;
  const vectorAxis = along ? extents.length - 1 : outerRank - 1;
  const extent = extents[vectorAxis]!;
  const mostUnroll = arithmeticCycles(kernel) < 8 ? 4 : 2;
  const ending = context.overwrites ? "partial" : endingFor(extent, lanes);
  // Across rows the whole group steps back at the end, so a narrow axis takes a narrow group.
  const fitting = [4, 2, 1].filter((copies) => copies <= mostUnroll && (copies === 1 || copies * lanes <= extent));
  const acrossCost = (copies: number) => Math.ceil(extent / (copies * lanes)) * (copies + 2);
  const unroll = ending === "partial" ? 1 : along ? mostUnroll : cheapest(fitting, acrossCost)!;

  const points = chunkPoints(kernel, along, unroll * lanes);
  if (points !== undefined) {
    const chunk = Math.max(1, Math.floor(points / elementCount(extents.slice(outerRank + 1))));
    return splitRows(kernel, outerRank, chunk, (dtype, dims) => context.addBuffer(dtype, dims)).flatMap((part) =>
      (part.family === "row" ? scheduleAligned : scheduleMap)(part, context),
    );
  }

  const inner = extents.slice(outerRank);
  const passes = Math.max(...reductionDepths(terms)) + 1;
  const perRow = (elementCount(inner) + lanes) * pointCycles(kernel, vectorAxis, target) * Math.sqrt(passes);
  const tiling = Tiling.byWork(extents.slice(0, outerRank), perRow, !along);
  const vectorsPerRow = along
    ? elementCount(inner.slice(0, -1)) * Math.ceil(extent / lanes)
    : elementCount(inner) * unroll;
  const stashBytes = vectorsPerRow * MOST_STASHED * 2 * target.vectorBytes;
  const stash = stashBytes <= MOST_STASH_BYTES && terms.some(isHeavy);
  // A single axis may be a length that changes from run to run, and each length would be compiled.
  const isWindow = elementCount(inner) <= (inner.length > 1 ? MOST_WINDOW_POINTS : 4) && mostUnroll === 4;
  const window = !along && passes === 2 && isWindow ? inner : undefined;
  return [
    launchRow(target, {
      kernel,
      vectorAxis,
      tiles: tiling.tiles,
      cycles: perRow * elementCount(extents.slice(0, outerRank)),
      scratchBytes: stash ? stashBytes : 0,
      variant: (args) => ({ tiles: tiling.slots(args), ending, unroll, stash, window }),
    }),
  ];
}
