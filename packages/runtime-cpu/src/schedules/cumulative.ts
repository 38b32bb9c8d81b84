import { type DType, elementCount, isFloat } from "@rlx/ir";
import { axesOf, type Kernel, type Term, withAxes } from "@rlx/runtime";
import { castElements } from "../elements/operations.ts";
import { accumulator } from "../elements/reductions.ts";
import { at } from "../vector/assembler.ts";
import type { Vector } from "../vector/builder.ts";
import { movedLast } from "./axes.ts";
import type { Context } from "./context.ts";
import { cheapest, lanesOf, pointCycles } from "./costs.ts";
import type { KernelBuilder } from "./kernel-builder.ts";
import { type Launch, schedule } from "./launch.ts";
import { forEachPoint, forEachVector } from "./loops.ts";
import { Point } from "./point.ts";
import { forEachTile, type Span, type TileSlots, Tiling, wholeAxis } from "./tiles.ts";

interface CumulativeVariant {
  readonly tiles: TileSlots;
  readonly reduction: "sum" | "prod";
}

/** The running totals of this many lanes stay in L1 while a tile walks down its rows. */
const MOST_COLUMNS = 1024;
const SHUFFLE_CYCLES = 1;
const NO_HOISTING = { steps: [], deeper: [] };

/** Reads, combines and writes in the running type. A running total cannot be blocked, so floats use f64 instead. */
function runningTotal(k: KernelBuilder, { reduction }: CumulativeVariant) {
  const [write] = k.blueprint.writes;
  const { dtype } = k.blueprint.steps[write!.value]!;
  const running: DType = isFloat(dtype) ? "f64" : dtype;
  return {
    ...accumulator(k, reduction, running),
    read: (point: Point) => castElements(k, point.cursor.load(k.coreSites[0]!, dtype), dtype, running),
    write: (point: Point, total: Vector) =>
      point.cursor.store(write!.site, dtype, castElements(k, total, running, dtype)),
  };
}

/** Within a vector, each round doubles the groups of lanes whose prefixes and total are known. */
function scanAlong(k: KernelBuilder, box: Span[], variant: CumulativeVariant): void {
  const { identity, combine, read, write } = runningTotal(k, variant);
  forEachPoint(Point.origin(k), box, NO_HOISTING, (row) => {
    const carry = k.variable(identity);
    forEachVector(row, wholeAxis(k, k.vectorAxis), { ending: "partial", unroll: 1 }, ({ point }) => {
      let prefix = read(point);
      let total = prefix;
      for (let distance = 1; distance < k.lanes; distance *= 2) {
        const other = k.exchange(total, distance);
        const lanes = Array.from({ length: k.lanes }, (_, lane) => (lane & distance ? -1 : 0));
        prefix = k.select(k.constant(prefix.parts.length > 1 ? "i64" : "i32", lanes), combine(other, prefix), prefix);
        total = combine(total, other);
      }
      write(point, combine(carry, prefix));
      k.assign(carry, combine(carry, total));
    });
  });
}

function scanAcross(k: KernelBuilder, box: Span[], variant: CumulativeVariant): void {
  const { identity, combine, read, write } = runningTotal(k, variant);
  const columns = box.at(-1)!;
  forEachPoint(Point.origin(k), box.slice(0, -1), NO_HOISTING, (plane) => {
    const carries = k.pointer(k.workspace, k.times(columns.start, -8));
    k.range(columns.start, columns.end, k.lanes, (index) => k.store(at(carries, k.times(index, 8)), identity));
    forEachPoint(plane, [wholeAxis(k, box.length)], NO_HOISTING, (row) =>
      forEachVector(row, columns, { ending: "partial", unroll: 1 }, ({ point, index }) => {
        const carry = at(carries, k.times(index, 8));
        const total = combine(k.load(identity.type, carry), read(point));
        k.store(carry, total);
        write(point, total);
      }),
    );
  });
}

const launchCumulative = schedule("cumulative", (k, variant: CumulativeVariant) =>
  forEachTile(k, variant.tiles, (box) => (k.vectorAxis === box.length ? scanAlong : scanAcross)(k, box, variant)),
);

export function scheduleCumulative(source: Kernel, { target }: Context): Launch[] {
  const { reduction } = source.terms.at(-1) as Term & { kind: "cumulative" };
  const outer = axesOf(source);
  const scanned = outer.pop()!;
  const cost = (axis: typeof scanned) =>
    pointCycles(source, axis.from, target) + (axis === scanned ? SHUFFLE_CYCLES : 0);
  const vector = cheapest([scanned, ...outer.toReversed()], cost)!;
  const along = vector === scanned;
  const kernel = withAxes(source, movedLast(outer, vector), [scanned]);
  const extents = kernel.extents.slice(0, -1);
  const rowCycles = cost(vector) * (scanned.extent + lanesOf(target));
  const columns = vector.extent > 2 * MOST_COLUMNS ? MOST_COLUMNS : MOST_COLUMNS / 4;
  const tiling = Tiling.byWork(extents, rowCycles, !along, along ? undefined : columns);
  return [
    launchCumulative(target, {
      kernel,
      vectorAxis: along ? outer.length : outer.length - 1,
      tiles: tiling.tiles,
      cycles: rowCycles * elementCount(extents),
      scratchBytes: MOST_COLUMNS * 8,
      variant: (args) => ({ tiles: tiling.slots(args), reduction }),
    }),
  ];
}
