import type { DType } from "@rlx/ir";
import { laneTypeOf, loadElements } from "../../elements/memory.ts";
import { expNonPositive } from "../../math/exponential.ts";
import { at, type Place } from "../../vector/assembler.ts";
import { laneBytes, type Variable, type Vector } from "../../vector/builder.ts";
import type { LaneType, Register, Word } from "../../vector/program.ts";
import type { Slot } from "../blueprint.ts";
import { Cursor } from "../cursor.ts";
import type { KernelBuilder } from "../kernel-builder.ts";
import { schedule } from "../launch.ts";
import type { Ending } from "../loops.ts";
import { heightsOf, largestTile, RegisterTile, withSize } from "../register-tile.ts";
import { attentionAxes, countKeys, masked, normaliser, type Scoring, shiftFor } from "./keys.ts";

interface AttentionVariant extends Scoring {
  /** Vectors of queries in a tile. */
  readonly vectors: number;
  readonly ending: Ending;
  readonly queryBlocks: Slot;
}

/** The scores of this many keys stay in L1. It is a multiple of every tile height. */
export const KEY_BLOCK = 120;
/** A tile may write this many rows past the end of a table. */
export const SPARE_ROWS = 6;

/**
 * A few vectors of queries against all their keys, with a softmax that is corrected as each block of keys comes.
 * Lanes run along the queries, so keys and values are read in place and the softmax never folds across lanes.
 * Scratch memory holds three tables with a row of vectors each: scores by key, queries by depth, outputs by depth.
 */
class QueryTile {
  private readonly k: KernelBuilder;
  private readonly variant: AttentionVariant;
  private readonly dtype: DType;
  private readonly type: LaneType;
  private readonly axes: ReturnType<typeof attentionAxes>;
  private readonly vectorBytes: number;
  private readonly rowBytes: number;
  private readonly batch: Cursor;
  /** For each vector, its first query and a cursor there. */
  private readonly vectors: { first: Word; cursor: Cursor }[];
  private readonly tables: { scores: Register; queries: Register; outputs: Register };
  /** The keys that count, and what to add to a query's number for its place among them. */
  private readonly keyCount: Word;
  private readonly lag: Word;

  constructor(k: KernelBuilder, variant: AttentionVariant, index: Word) {
    this.axes = attentionAxes(k);
    const { query, depth } = this.axes;
    this.k = k;
    this.variant = variant;
    this.dtype = k.blueprint.steps.at(-1)!.dtype;
    this.type = laneTypeOf(this.dtype);
    this.vectorBytes = k.lanes * laneBytes(this.type);
    this.rowBytes = variant.vectors * this.vectorBytes;

    const [batch, block] = k.unravel(index, [0, variant.queryBlocks]);
    const queries = k.extent(query);
    this.batch = Cursor.origin(k).movedOver(k.outerAxes, batch!);
    this.vectors = Array.from({ length: variant.vectors }, (_, i) => {
      if (variant.ending === "partial") return { first: 0, cursor: this.batch.moved(query, 0, queries) };
      const first = k.least(k.plus(k.times(block!, variant.vectors * k.lanes), i * k.lanes), k.minus(queries, k.lanes));
      return { first, cursor: this.batch.moved(query, first) };
    });
    const scores = k.pointer(k.workspace);
    const queryTable = k.pointer(scores, (KEY_BLOCK + SPARE_ROWS) * this.rowBytes);
    this.tables = {
      scores,
      queries: queryTable,
      outputs: k.pointer(queryTable, k.times(k.extent(depth), this.rowBytes)),
    };
    this.keyCount = countKeys(this.batch, variant);
    this.lag = k.minus(this.keyCount, queries);
  }

  compute(): void {
    const { k, variant, vectors, type } = this;
    this.loadQueries();
    this.forEachRow(this.tables.outputs, k.plus(k.extent(this.axes.valueDepth), SPARE_ROWS), (place) =>
      k.store(place, k.constant(type, 0)),
    );
    const peaks = vectors.map(() => k.variable(k.constant(type, -Infinity)));
    const totals = vectors.map(() => k.variable(k.constant(type, 0)));
    const earliest = variant.window ? k.word("max", k.minus(this.placeOf(0), k.read(variant.window)), 0) : 0;
    const end = variant.causal
      ? k.least(k.plus(this.placeOf(vectors.length - 1), k.lanes), this.keyCount)
      : this.keyCount;
    // Blocks start at the same keys for every tile, so a query that two tiles share gets the same bits from both.
    const aligned = variant.window ? k.times(k.word("div", earliest, KEY_BLOCK), KEY_BLOCK) : 0;
    k.range(aligned, end, KEY_BLOCK, (blockStart) => {
      const start = variant.window ? k.word("max", blockStart, earliest) : blockStart;
      const keys = k.minus(k.least(k.plus(blockStart, KEY_BLOCK), end), start);
      this.score(start, keys);
      const corrections = this.exponentiate(keys, this.maskAndFindPeaks(start, keys), peaks, totals);
      this.mixValues(start, keys, corrections);
    });
    this.storeOutputs(totals);
  }

  /** The place among the keys of a vector's first query. */
  private placeOf(vector: number): Word {
    return this.k.plus(this.vectors[vector]!.first, this.lag);
  }

  private forEachRow(
    table: Register,
    rows: Word,
    visit: (place: Place, vector: number, row: Word) => void,
    first: Word = 0,
  ): void {
    const { k } = this;
    k.range(first, rows, 1, (row) => {
      const start = k.pointer(table, k.times(row, this.rowBytes));
      for (const i of this.vectors.keys()) visit(at(start, i * this.vectorBytes), i, row);
    });
  }

  /** Whether a site is f32 that lies side by side along an axis, so that it can be turned in registers. */
  private isTurnable(site: number, axis: number): boolean {
    return (
      this.dtype === "f32" && this.variant.ending === "overlap" && this.k.blueprint.sites[site]!.strides[axis] === 1
    );
  }

  private loadQueries(): void {
    const { k, axes, tables } = this;
    const site = k.coreSites[0]!;
    const scale = k.load(this.type, k.slotAddress(this.variant.scale), { stride: 0 });
    const turned = this.isTurnable(site, axes.depth) ? k.word("and", k.extent(axes.depth), -4) : 0;
    if (turned !== 0) {
      k.range(0, turned, 4, (row) => {
        const start = k.pointer(tables.queries, k.times(row, this.rowBytes));
        for (const [i, { cursor }] of this.vectors.entries()) {
          const columns = k.loadColumns(
            cursor.moved(axes.depth, row).addresses[site]!,
            k.strideBytes(site, axes.query),
          );
          for (const [j, query] of columns.entries())
            k.store(at(start, j * this.rowBytes + i * this.vectorBytes), k.mul(query, scale));
        }
      });
    }
    this.forEachRow(
      tables.queries,
      k.extent(axes.depth),
      (place, i, row) => {
        k.store(place, k.mul(this.vectors[i]!.cursor.moved(axes.depth, row).load(site, this.dtype), scale));
      },
      turned,
    );
  }

  /** Multiplies an operand, read in place, by a table. Row r of the product sums over `steps` along `stepAxis`. */
  private multiply(
    operand: { cursor: Cursor; site: number; rowAxis: number; stepAxis: number },
    { rows, steps, table, output }: { rows: Word; steps: Word; table: Register; output: Register },
    finish: (sum: Vector, place: Place, vector: number) => void,
  ): void {
    const { k } = this;
    const { cursor, site, rowAxis, stepAxis } = operand;
    const largest = largestTile(k.target, this.type);
    const load = (place: Place) => loadElements(k, this.dtype, place, { stride: 0 });
    k.range(0, rows, largest.rows, (row) =>
      withSize(k, heightsOf(largest), k.minus(rows, row), 1, (height) => {
        const tile = new RegisterTile(k, this.type, { rows: height, vectors: this.vectors.length });
        const pointers = tile.sums.map((_, i) =>
          k.pointer(cursor.moved(rowAxis, k.least(k.plus(row, i), k.minus(rows, 1))).addresses[site]!),
        );
        tile.accumulate(
          { rows: pointers, start: 0, stride: k.strideBytes(site, stepAxis), load },
          table,
          this.rowBytes,
          steps,
        );
        tile.forEach(k.pointer(output, k.times(row, this.rowBytes)), this.rowBytes, finish);
      }),
    );
  }

  private score(start: Word, keys: Word): void {
    const { k, axes, tables } = this;
    this.multiply(
      { cursor: this.batch.moved(axes.key, start), site: k.coreSites[1]!, rowAxis: axes.key, stepAxis: axes.depth },
      { rows: keys, steps: k.extent(axes.depth), table: tables.queries, output: tables.scores },
      (sum, place) => k.store(place, sum),
    );
  }

  /** A NaN score does not become a peak. It spreads all the same, through its exponential. */
  private maskAndFindPeaks(start: Word, keys: Word): Vector[] {
    const { k, variant, type } = this;
    const peaks = this.vectors.map(() => k.variable(k.constant(type, -Infinity)));
    // How far each query is past the block's first key.
    const leads = this.vectors.map((_, i) => k.add(k.splat(k.minus(this.placeOf(i), start)), k.laneNumbers()));
    const window = variant.window && k.splat(k.read(variant.window));
    this.forEachRow(this.tables.scores, keys, (place, i, row) => {
      const raw = k.load(type, place);
      let score = variant.hasMask ? masked(raw, this.vectors[i]!.cursor.moved(this.axes.key, k.plus(start, row))) : raw;
      if (variant.causal) score = k.select(k.compare("lt", leads[i]!, k.splat(row)), -Infinity, score);
      if (window) score = k.select(k.compare("lt", window, k.sub(leads[i]!, k.splat(row))), -Infinity, score);
      if (score !== raw) k.store(place, score);
      k.assign(peaks[i]!, k.op("max", score, peaks[i]!));
    });
    return peaks;
  }

  /** Turns scores into weights, and returns the factor by which each query's earlier weights shrink. */
  private exponentiate(keys: Word, blockPeaks: Vector[], peaks: Variable[], totals: Variable[]): Vector[] {
    const { k, type } = this;
    const shifts = peaks.map((peak, i) => k.op("max", blockPeaks[i]!, peak));
    const finite = shifts.map((shift) => shiftFor(k, shift));
    const sums = peaks.map(() => k.variable(k.constant(type, 0)));
    this.forEachRow(this.tables.scores, keys, (place, i) => {
      const weight = expNonPositive(k, k.sub(k.load(type, place), finite[i]!));
      k.store(place, weight);
      k.assign(sums[i]!, k.add(sums[i]!, weight));
    });
    return peaks.map((peak, i) => {
      const correction = expNonPositive(k, k.sub(peak, finite[i]!));
      k.assign(totals[i]!, k.multiplyAdd(totals[i]!, correction, sums[i]!));
      k.assign(peak, shifts[i]!);
      return correction;
    });
  }

  private mixValues(start: Word, keys: Word, corrections: Vector[]): void {
    const { k, axes, tables } = this;
    this.multiply(
      {
        cursor: this.batch.moved(axes.key, start),
        site: k.coreSites[2]!,
        rowAxis: axes.valueDepth,
        stepAxis: axes.key,
      },
      { rows: k.extent(axes.valueDepth), steps: keys, table: tables.scores, output: tables.outputs },
      (sum, place, i) => k.store(place, k.multiplyAdd(k.load(this.type, place), corrections[i]!, sum)),
    );
  }

  private storeOutputs(totals: readonly Vector[]): void {
    const { k, axes, tables } = this;
    const { site } = k.blueprint.writes[0]!;
    const rows = k.extent(axes.valueDepth);
    const scales = totals.map((total) => normaliser(k, total, this.variant));
    this.forEachRow(tables.outputs, rows, (place, i) => k.store(place, k.mul(k.load(this.type, place), scales[i]!)));
    const turned = this.isTurnable(site, axes.valueDepth) ? k.word("and", rows, -k.lanes) : 0;
    if (turned !== 0) for (const i of this.vectors.keys()) this.storeTurned(i, turned);
    this.forEachRow(
      tables.outputs,
      rows,
      (place, i, row) =>
        this.vectors[i]!.cursor.moved(axes.valueDepth, row).store(site, this.dtype, k.load(this.type, place)),
      turned,
    );
  }

  /** Stores the first `rows` outputs of one vector's queries, four queries at a time. */
  private storeTurned(vector: number, rows: Word): void {
    const { k, axes } = this;
    const { site } = k.blueprint.writes[0]!;
    k.range(0, k.lanes, 4, (lane) => {
      const quad = this.vectors[vector]!.cursor.moved(axes.query, lane);
      const table = k.pointer(at(this.tables.outputs, vector * this.vectorBytes), k.times(lane, 4));
      k.range(0, rows, k.lanes, (row) => {
        const outputs = k.loadColumns(at(table, k.times(row, this.rowBytes)), this.rowBytes);
        for (const [j, output] of outputs.entries())
          k.store(quad.moved(axes.query, j).moved(axes.valueDepth, row).addresses[site]!, output);
      });
    });
  }
}

export const launchQueryTiles = schedule("attention", (k, variant: AttentionVariant) =>
  k.range(k.parameters[1], k.parameters[2], 1, (index) => new QueryTile(k, variant, index).compute()),
);
