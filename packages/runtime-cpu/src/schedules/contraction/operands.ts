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

/**
 * Copies an operand with the depth innermost, which is how both a register tile and a dot product read best. The copy
 * of one that outlives the run is made once and kept with it.
 */
export function restage(
  kernel: Kernel,
  load: Load,
  dtype: DType,
  context: Context,
): { load: Load; launches: Launch[] } {
  const moving = axesOf(kernel).filter(({ from }) => load.access.strides[from] !== 0);
  const size = elementCount(moving.map(({ extent }) => extent));
  const source = context.operands[load.access.buffer]!;
  // Windows overlap, so the tensor under them is the smaller thing to copy.
  const keepsLayout = size > source.size;
  const axes = moving.map(({ from }) => from);
  const accessTo = (buffer: number): Access =>
    keepsLayout ? { ...load.access, buffer } : denseAccess(buffer, kernel.extents, axes);
  const copying = (from: number, to: number): Launch[] => {
    const whole = (buffer: number) => denseAccess(buffer, [source.size], [0]);
    if (keepsLayout)
      return scheduleMap(
        copyKernel(kernel, [source.size], { ...load, access: whole(from) }, dtype, whole(to)),
        context,
      );
    const moved = { ...load, access: { ...load.access, buffer: from } };
    const copy = copyKernel(kernel, kernel.extents, moved, dtype, accessTo(to));
    return scheduleMap(mergeAxes(withAxes(copy, moving, [])), context);
  };
  const layout = JSON.stringify([
    dtype,
    load.access.offset,
    moving.map(({ from, extent }) => [extent, load.access.strides[from]]),
  ]);
  const derived = source.lasts ? { source: load.access.buffer, layout, fill: () => copying(0, 1)[0]! } : undefined;
  const buffer = context.addBuffer(dtype, [Math.min(size, source.size)], derived);
  return {
    load: { ...load, dtype, access: accessTo(buffer) },
    launches: derived ? [] : copying(load.access.buffer, buffer),
  };
}

/**
 * A contraction as its bare product, stored densely, and a map for the epilogue. A map transposes in registers and
 * writes whole cache lines, which the few rows of a strip cannot.
 */
export function detachEpilogue(kernel: Kernel, context: Context): { product: Kernel; epilogue: Launch[] } {
  const { terms, extents, outerRank } = kernel;
  const core = terms.findIndex(({ kind }) => kind === "product");
  const { dtype } = terms[core]!;
  const outer = extents.slice(0, outerRank);
  const between = denseAccess(context.addBuffer(dtype, outer), extents, [...outer.keys()]);
  const bare = new TermRewriter(kernel);
  const product = { ...kernel, terms: bare.terms, stores: [plainStore(bare.copy(core), between, true)] };
  const rest = new TermRewriter(kernel, (id, own) => (id === core ? own.load(dtype, between) : undefined));
  const stores = kernel.stores.map((store) => ({ ...rest.copyStore(store), oncePerRow: false }));
  const map: Kernel = { ...kernel, family: "map", terms: rest.terms, stores };
  return { product, epilogue: scheduleMap(mergeAxes(withAxes(map, axesOf(map).slice(0, outerRank), [])), context) };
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
