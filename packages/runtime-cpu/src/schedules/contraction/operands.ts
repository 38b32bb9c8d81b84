import type { DType } from "@rlx/ir";
import { elementCount } from "@rlx/ir";
import {
  type Access,
  axesOf,
  denseAccess,
  type Kernel,
  mergeAxes,
  plainStore,
  type Term,
  TermRewriter,
  withAxes,
} from "@rlx/runtime";
import { laneTypeOf } from "../../elements/memory.ts";
import type { Slot } from "../blueprint.ts";
import type { Context } from "../context.ts";
import { lanesOf } from "../costs.ts";
import { laneDType } from "../lane-dtype.ts";
import { type Launch, schedule } from "../launch.ts";
import { forEachPoint } from "../loops.ts";
import { scheduleMap } from "../map.ts";
import { Point } from "../point.ts";
import { largestTile } from "../register-tile.ts";
import { forEachTile, roundUp, type TileSlots, Tiling } from "../tiles.ts";
import { packPanels } from "./panels.ts";

export type Load = Term & { kind: "load" };

/** The two loads of a contraction's product. */
export function operandsOf({ terms }: Kernel): [Load, Load] {
  return terms.find(({ kind }) => kind === "product")!.operands.map((id) => terms[id]) as [Load, Load];
}

export function withOperands(kernel: Kernel, operands: readonly [Load, Load]): Kernel {
  const rewriter = new TermRewriter(kernel, (id, own) => {
    const term = kernel.terms[id]!;
    return term.kind === "product" ? own.add({ ...term, operands: operands.map((load) => own.add(load)) }) : undefined;
  });
  const stores = kernel.stores.map((store) => rewriter.copyStore(store));
  return { ...kernel, terms: rewriter.terms, stores };
}

function copyKernel(like: Kernel, extents: readonly number[], load: Load, dtype: DType, to: Access): Kernel {
  const rewriter = new TermRewriter(like);
  const stores = [plainStore(rewriter.cast(rewriter.add(load), dtype), to)];
  return { family: "map", fused: like.fused, extents, outerRank: extents.length, terms: rewriter.terms, stores };
}

/** Copies an operand to whole lanes with the depth innermost, which is how a register tile reads best. */
export function restage(kernel: Kernel, load: Load, context: Context): { load: Load; launches: Launch[] } {
  const dtype = laneDType(load.dtype);
  const moving = axesOf(kernel).filter(({ from }) => load.access.strides[from] !== 0);
  const size = elementCount(moving.map(({ extent }) => extent));
  const sourceSize = context.operands[load.access.buffer]!.size;
  const buffer = context.addBuffer(dtype, [Math.min(size, sourceSize)]);
  if (size > sourceSize) {
    // Windows overlap, so the tensor under them is the smaller thing to copy.
    const whole = { ...load, access: denseAccess(load.access.buffer, [sourceSize], [0]) };
    const copy = copyKernel(kernel, [sourceSize], whole, dtype, denseAccess(buffer, [sourceSize], [0]));
    return { load: { ...load, dtype, access: { ...load.access, buffer } }, launches: scheduleMap(copy, context) };
  }
  const axes = moving.map(({ from }) => from);
  const access = denseAccess(buffer, kernel.extents, axes);
  const copy = mergeAxes(withAxes(copyKernel(kernel, kernel.extents, load, dtype, access), moving, []));
  return { load: { ...load, dtype, access }, launches: scheduleMap(copy, context) };
}

const launchPack = schedule("pack", (k, variant: { tiles: TileSlots; segments: Slot }) => {
  const { dtype, site } = k.blueprint.steps[0] as { dtype: DType; site: number };
  const output = k.blueprint.writes[0]!.site;
  const width = largestTile(k.target, laneTypeOf(dtype)).vectors * k.lanes;
  forEachTile(k, variant.tiles, (box) => {
    const { axis, start, end } = box.at(-1)!;
    forEachPoint(Point.origin(k), box.slice(0, -1), { steps: [], deeper: [] }, (point) => {
      const cursor = point.cursor.moved(axis, start);
      const depth = { segments: [0, k.read(variant.segments)] as const, length: k.extent(k.innerAxes.at(-1)!) };
      const panelBytes = k.times(k.strideBytes(output, axis), width);
      packPanels(
        { cursor, site, dtype, columns: k.minus(end, start), ...depth },
        k.pointer(cursor.addresses[output]!),
        panelBytes,
      );
    });
  });
});

/** An operand that outlives the run, as panels that are packed once and kept with it. The column axis is the last outer. */
export function prepack(kernel: Kernel, load: Load, context: Context): Load {
  const { extents, outerRank } = kernel;
  const dtype = laneDType(load.dtype);
  const width = largestTile(context.target, laneTypeOf(dtype)).vectors * lanesOf(context.target);
  const axes = axesOf(kernel);
  const column = axes[outerRank - 1]!;
  const batch = axes.slice(0, outerRank - 1).filter(({ from }) => load.access.strides[from] !== 0);
  const inner = axes.slice(outerRank);
  const depth = elementCount(extents.slice(outerRank));

  // A step of one panel along the columns is a step of `width` columns of `depth` elements each.
  const panelled = [...extents.with(column.from, Math.ceil(column.extent / width)), width];
  const order = [...batch, column, ...inner].map(({ from }) => from);
  const strides = denseAccess(0, panelled, [...order, extents.length])
    .strides.slice(0, -1)
    .with(column.from, depth);
  const accessTo = (buffer: number): Access => ({ buffer, offset: 0, strides, lookups: [] });

  const batches = elementCount(batch.map(({ extent }) => extent));
  const layout = JSON.stringify([
    width,
    load.access.offset,
    order.map((axis) => [extents[axis], load.access.strides[axis]]),
  ]);
  const size = batches * roundUp(column.extent, width) * depth;
  const fill = (): Launch => {
    const source = { ...load, access: { ...load.access, buffer: 0 } };
    const copy = withAxes(copyKernel(kernel, extents, source, dtype, accessTo(1)), [...batch, column], inner);
    const tiling = Tiling.byWork(copy.extents.slice(0, copy.outerRank), depth, true);
    return launchPack(context.target, {
      kernel: copy,
      vectorAxis: batch.length,
      tiles: tiling.tiles,
      cycles: size,
      variant: (args) => ({ tiles: tiling.slots(args), segments: args.add(depth / extents.at(-1)!) }),
    });
  };
  const buffer = context.addBuffer(dtype, [size], { source: load.access.buffer, layout, fill });
  return { ...load, dtype, access: accessTo(buffer) };
}
