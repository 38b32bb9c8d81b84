import type { DType } from "@rlx/ir";
import { elementCount } from "@rlx/ir";
import {
  type Access,
  axesOf,
  denseAccess,
  type Kernel,
  mergeAxes,
  plainStore,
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
import { copyKernel, type Load, readingFrom, type Staged, sizeOf, stage } from "../restage.ts";
import { forEachTile, roundUp, type TileSlots, Tiling } from "../tiles.ts";
import { packPanels } from "./panels.ts";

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

/** A whole operand as panels, which all tiles then share. The column axis is the last outer one. */
export function prepack(kernel: Kernel, load: Load, context: Context): Staged {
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

  const size = sizeOf(batch) * roundUp(column.extent, width) * depth;
  const fill = (from: number, to: number): Launch => {
    const copy = withAxes(
      copyKernel(kernel, extents, readingFrom(from, load), dtype, accessTo(to)),
      [...batch, column],
      inner,
    );
    const tiling = Tiling.byWork(copy.extents.slice(0, copy.outerRank), depth, true);
    return launchPack(context.target, {
      kernel: copy,
      vectorAxis: batch.length,
      tiles: tiling.tiles,
      cycles: size,
      variant: (args) => ({ tiles: tiling.slots(args), segments: args.add(depth / extents.at(-1)!) }),
    });
  };
  const { buffer, launches } = stage(
    load,
    [...batch, column, ...inner],
    { dtype, size, format: `panels of ${width}`, fill },
    context,
  );
  return { load: { ...load, dtype, access: accessTo(buffer) }, launches };
}
