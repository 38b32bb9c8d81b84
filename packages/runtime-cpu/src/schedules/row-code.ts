import { laneTypeOf } from "../elements/memory.ts";
import { normalize } from "../elements/operations.ts";
import { accumulator } from "../elements/reductions.ts";
import { at } from "../vector/assembler.ts";
import type { Variable, Vector } from "../vector/builder.ts";
import type { Step } from "./blueprint.ts";
import type { Cursor } from "./cursor.ts";
import type { KernelBuilder } from "./kernel-builder.ts";
import { schedule } from "./launch.ts";
import { type Ending, forEachPoint, forEachVector } from "./loops.ts";
import { Point } from "./point.ts";
import { type Pass, passesOf, planStash } from "./row-passes.ts";
import { forEachTile, type Span, type TileSlots, wholeAxis } from "./tiles.ts";

export interface RowVariant {
  readonly tiles: TileSlots;
  readonly ending: Ending;
  /** Vectors in flight, each with its own accumulators. */
  readonly unroll: number;
  readonly stash: boolean;
  /** The inner extents, where they are a small window that is walked without loops. */
  readonly window: readonly number[] | undefined;
}

/** How many values one accumulator takes before it is added to the total, so that rounding errors stay small. */
export const BLOCK_STEPS = 64;

/** The accumulators of one pass's reductions. */
class Accumulators {
  readonly sums: Variable[];
  private readonly k: KernelBuilder;
  private readonly rules: ReturnType<typeof accumulator>[];

  constructor(k: KernelBuilder, { reductions }: Pass) {
    this.k = k;
    this.rules = reductions.map((id) => {
      const { reduction, dtype } = k.blueprint.steps[id] as Step & { kind: "reduce" };
      return accumulator(k, reduction, dtype);
    });
    this.sums = this.rules.map(({ identity }) => k.variable(identity));
  }

  /** Takes a value for each reduction. Lanes outside the mask are left out. */
  absorb(values: readonly Vector[], mask?: Vector): void {
    for (const [i, { identity, combine }] of this.rules.entries()) {
      const value = mask ? this.k.select(mask, values[i]!, identity) : values[i]!;
      this.k.assign(this.sums[i]!, combine(this.sums[i]!, value));
    }
  }

  acrossLanes(): Vector[] {
    return this.rules.map(({ combine }, i) => this.k.foldLanes(this.sums[i]!, combine));
  }
}

/** Emits one pass's work at each vector of a row, and returns what its reductions take from there. */
type Visit = (point: Point) => Vector[];

/** Lanes run along the last inner axis, and are folded together at the end of each pass. */
function walkAlong(k: KernelBuilder, row: Point, pass: Pass, variant: RowVariant, visit: Visit): Vector[] {
  const axis = k.vectorAxis;
  const total = new Accumulators(k, pass);
  const around = k.innerAxes.slice(0, -1).map((own) => wholeAxis(k, own));
  forEachPoint(row, around, { steps: pass.roots, deeper: [axis] }, (run) => {
    const extent = k.extent(axis);
    const blockLength = BLOCK_STEPS * variant.unroll * k.lanes;
    k.range(0, extent, blockLength, (start) => {
      const blocks = Array.from({ length: variant.unroll }, () => new Accumulators(k, pass));
      const span = { axis, start, end: k.plus(start, k.least(blockLength, k.minus(extent, start))) };
      forEachVector(run, span, variant, ({ point, copy, fresh }) => blocks[copy]!.absorb(visit(point), fresh?.()));
      for (let width = variant.unroll / 2; width >= 1; width /= 2) {
        for (let i = 0; i < width; i++) blocks[i]!.absorb(blocks[i + width]!.sums);
      }
      total.absorb(blocks[0]!.sums);
    });
  });
  return total.acrossLanes();
}

/** Each lane has a row of its own, so nothing is ever folded across lanes. */
function walkAcross(
  k: KernelBuilder,
  rows: readonly Point[],
  pass: Pass,
  variant: RowVariant,
  visit: Visit,
): Vector[][] {
  const inner = k.innerAxes;
  const last = inner.at(-1)!;
  const totals = rows.map(() => new Accumulators(k, pass));
  for (const row of rows) row.hoist(pass.roots, inner);
  const absorbAt = (first: Cursor, sums: readonly Accumulators[]): void => {
    let previous: Point | undefined;
    for (const [copy, row] of rows.entries()) {
      const point = row.movedTo(first.moved(k.vectorAxis, copy * k.lanes), inner);
      if (previous) point.share(previous, [k.vectorAxis]);
      sums[copy]!.absorb(visit(point));
      previous = point;
    }
  };
  const unrolled = (cursor: Cursor, [extent, ...rest]: readonly number[]): void => {
    if (extent === undefined) absorbAt(cursor, totals);
    else for (let step = 0; step < extent; step++) unrolled(cursor.moved(last - rest.length, step), rest);
  };
  const looped = ({ cursor }: Point): void => {
    const extent = k.extent(last);
    k.range(0, extent, BLOCK_STEPS, (start) => {
      const blocks = rows.map(() => new Accumulators(k, pass));
      const end = k.plus(start, k.least(BLOCK_STEPS, k.minus(extent, start)));
      k.range(start, end, 1, (index) => absorbAt(cursor.moved(last, index), blocks));
      for (const [copy, total] of totals.entries()) total.absorb(blocks[copy]!.sums);
    });
  };
  const around = inner.slice(0, -1).map((axis) => wholeAxis(k, axis));
  if (variant.window) unrolled(rows[0]!.cursor, variant.window);
  else forEachPoint(rows[0]!, around, { steps: [], deeper: [last] }, looped);
  return totals.map(({ sums }) => sums);
}

/** Loops over the groups of rows in a tile: one row if lanes run along it, else `unroll` vectors of rows. */
function forEachGroup(k: KernelBuilder, box: Span[], variant: RowVariant, body: (rows: Point[]) => void): void {
  const steps = k.blueprint.writes.map(({ value }) => value);
  const origin = Point.origin(k);
  if (k.vectorAxis >= box.length) {
    forEachPoint(origin, box, { steps, deeper: k.innerAxes }, (row) => body([row]));
    return;
  }
  const { axis, start, end } = box.at(-1)!;
  const width = variant.unroll * k.lanes;
  forEachPoint(origin, box.slice(0, -1), { steps, deeper: [axis, ...k.innerAxes] }, (point) =>
    k.range(start, end, width, (index) => {
      const first =
        variant.ending === "partial"
          ? point.moved(axis, index, k.least(width, k.minus(end, index)))
          : point.moved(axis, k.least(index, k.minus(end, width)));
      body(Array.from({ length: variant.unroll }, (_, copy) => first.moved(axis, copy * k.lanes)));
    }),
  );
}

export const launchRow = schedule("row", (k, variant: RowVariant) => {
  const { steps, writes, outerRank } = k.blueprint;
  const passes = passesOf(k.blueprint);
  const stashed = variant.stash ? planStash(k.blueprint, passes, (step) => k.varies(step, k.innerAxes)) : [];
  const entryBytes = stashed.some((id) => laneTypeOf(steps[id]!.dtype).endsWith("64")) ? 8 * k.lanes : 4 * k.lanes;

  const visitorFor = (pass: Pass): Visit => {
    // Every pass visits a row's vectors in the same order, so one moving pointer finds their stashed values.
    const stash = pass.keeps.length + pass.takes.length > 0 ? k.counter(k.pointer(k.workspace)) : undefined;
    const entry = (id: number) => at(stash!, stashed.indexOf(id) * entryBytes);
    return (point) => {
      for (const id of pass.takes) point.define(id, k.load(laneTypeOf(steps[id]!.dtype), entry(id)));
      for (const id of pass.keeps) k.store(entry(id), point.value(id));
      if (stash) k.advance(stash, stashed.length * entryBytes);
      point.write(pass.writes);
      return pass.reductions.map((id) => point.value(steps[id]!.operands[0]!));
    };
  };

  forEachTile(k, variant.tiles, (box) =>
    forEachGroup(k, box, variant, (rows) => {
      for (const pass of passes) {
        const visit = visitorFor(pass);
        const results =
          k.vectorAxis >= outerRank
            ? [walkAlong(k, rows[0]!, pass, variant, visit)]
            : walkAcross(k, rows, pass, variant, visit);
        for (const [copy, row] of rows.entries()) {
          for (const [i, id] of pass.reductions.entries())
            row.define(id, normalize(k, steps[id]!.dtype, results[copy]![i]!));
        }
      }
      for (const row of rows) row.write(writes.filter(({ oncePerRow }) => oncePerRow));
    }),
  );
});
