import { elementCount } from "@rlx/ir";
import { type AxisChoice, type Kernel, withAxes } from "@rlx/runtime";
import { loadElements, storeElements } from "../elements/memory.ts";
import { accumulator } from "../elements/reductions.ts";
import { at } from "../vector/assembler.ts";
import { laneBytes, type Vector } from "../vector/builder.ts";
import { movedLast, outerAndInner } from "./axes.ts";
import type { Write } from "./blueprint.ts";
import type { Context } from "./context.ts";
import { cheapest, lanesOf, pointCycles, variesAlong } from "./costs.ts";
import type { KernelBuilder } from "./kernel-builder.ts";
import { type Launch, schedule } from "./launch.ts";
import { forEachPoint, forEachVector } from "./loops.ts";
import { Point } from "./point.ts";
import { forEachTile, type TileSlots, Tiling, wholeAxis } from "./tiles.ts";

const LANE_CYCLES = 4;
const REDUCTIONS = { add: "sum", mul: "prod", max: "max", min: "min" } as const;

/** What an element becomes. Its old value is only read if the reduction needs it. */
function updated(k: KernelBuilder, write: Write, old: () => Vector, update: Vector): Vector {
  const { reduction } = write;
  if (reduction === "none") return update;
  return accumulator(k, REDUCTIONS[reduction], k.blueprint.steps[write.value]!.dtype).combine(old(), update);
}

/** The lanes cannot collide, because they lie on an axis that is not indexed. */
function scatterVector(k: KernelBuilder, point: Point, write: Write): void {
  const { dtype } = k.blueprint.steps[write.value]!;
  const update = point.value(write.value);
  point.cursor.store(
    write.site,
    dtype,
    updated(k, write, () => point.cursor.load(write.site, dtype), update),
  );
}

function scatterLanes(k: KernelBuilder, point: Point, write: Write): void {
  const { dtype } = k.blueprint.steps[write.value]!;
  const values = point.value(write.value);
  const [offsets, updates] = [k.workspace, at(k.workspace, k.target.vectorBytes)];
  k.store(offsets, point.laneOffsets(write.site));
  k.store(updates, values);
  const table = k.pointer(point.cursor.addresses[write.site]!);
  k.range(0, point.cursor.count ?? k.lanes, 1, (lane) => {
    // A scatter's strides are never negative, so the offset needs no sign.
    const offset = k.loadWord(at(offsets, k.times(lane, 4)), 4);
    const place = at(table, k.times(offset, k.blueprint.sites[write.site]!.bytes));
    const update = k.load(values.type, at(updates, k.times(lane, laneBytes(values.type))), { stride: 0 });
    const old = () => loadElements(k, dtype, place, { stride: 0 });
    storeElements(k, dtype, place, updated(k, write, old, update), { stride: 0 });
  });
}

const launchScatter = schedule("scatter", (k, { tiles }: { tiles: TileSlots }) => {
  const write = k.blueprint.writes[0]!;
  const steps = [write.value, ...k.blueprint.sites[write.site]!.lookups.map(({ index }) => index)];
  forEachTile(k, tiles, (box) => {
    const spans = [...box, ...k.innerAxes.map((axis) => wholeAxis(k, axis))];
    const [vectors] = spans.splice(k.vectorAxis, 1);
    forEachPoint(Point.origin(k), spans, { steps, deeper: [k.vectorAxis] }, (row) => {
      const whole = k.vectorAxis < box.length && row.hasUniformLookups(write.site);
      if (whole) row.lookUp(write.site);
      forEachVector(row, vectors!, { ending: "partial", unroll: 1 }, ({ point }) =>
        (whole ? scatterVector : scatterLanes)(k, point, write),
      );
    });
  });
});

export function scheduleScatter(source: Kernel, { target }: Context): Launch[] {
  const { outer, inner } = outerAndInner(source);
  const cost = (axis: AxisChoice) => {
    const varies = variesAlong(source, axis.from);
    const whole = outer.includes(axis) && !source.stores[0]!.indices.some((index) => varies[index]);
    return pointCycles(source, axis.from, target) + (whole ? 0 : LANE_CYCLES);
  };
  // Of the inner axes only the last keeps the updates in order.
  const vector = cheapest([inner.at(-1)!, ...outer.toReversed()], cost)!;
  const isOuter = outer.includes(vector);
  const kernel = withAxes(source, movedLast(outer, vector), inner);
  const extents = kernel.extents.slice(0, outer.length);
  const rowCycles = cost(vector) * Math.max(1, elementCount(kernel.extents.slice(outer.length)));
  const tiling = Tiling.byWork(extents, rowCycles, isOuter, isOuter ? 32 * lanesOf(target) : undefined);
  return [
    launchScatter(target, {
      kernel,
      vectorAxis: (isOuter ? outer.length : kernel.extents.length) - 1,
      tiles: tiling.tiles,
      cycles: rowCycles * elementCount(extents),
      scratchBytes: 3 * target.vectorBytes,
      variant: (args) => ({ tiles: tiling.slots(args) }),
    }),
  ];
}
