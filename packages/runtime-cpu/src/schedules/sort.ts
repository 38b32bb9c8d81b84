import { elementCount } from "@rlx/ir";
import type { Kernel, Term } from "@rlx/runtime";
import type { Slot } from "./blueprint.ts";
import type { Context } from "./context.ts";
import { type Launch, schedule } from "./launch.ts";
import { forEachPoint } from "./loops.ts";
import { Point } from "./point.ts";
import { sortRow, sortWorkspaceBytes } from "./sort-row.ts";
import { forEachTile, type TileSlots, Tiling } from "./tiles.ts";

const ROW_CYCLES = 50;
const KEY_CYCLES = 1;
const PLACE_CYCLES = 15;

const launchSort = schedule("sort", (k, variant: { tiles: TileSlots; descending: boolean; count: Slot }) => {
  const [input, output] = [k.coreSites[0]!, k.blueprint.writes[0]!.site];
  forEachTile(k, variant.tiles, (box) =>
    forEachPoint(Point.origin(k), box, { steps: [], deeper: [] }, ({ cursor }) =>
      sortRow(k, {
        dtype: k.blueprint.steps[0]!.dtype,
        descending: variant.descending,
        input: k.pointer(cursor.addresses[input]!),
        inputStride: k.strideBytes(input, k.vectorAxis),
        length: k.extent(k.vectorAxis),
        count: k.read(variant.count),
        output: k.pointer(cursor.addresses[output]!),
        outputStride: k.strideBytes(output, k.vectorAxis),
        workspace: k.pointer(k.workspace),
      }),
    ),
  );
});

export function scheduleSort(kernel: Kernel, { target }: Context): Launch[] {
  const { count, descending } = kernel.terms.at(-1) as Term & { kind: "argsort" };
  const outer = kernel.extents.slice(0, -1);
  const length = kernel.extents.at(-1)!;
  const perRow = ROW_CYCLES + length * KEY_CYCLES + count * PLACE_CYCLES;
  const tiling = Tiling.byWork(outer, perRow, false);
  return [
    launchSort(target, {
      kernel,
      vectorAxis: outer.length,
      tiles: tiling.tiles,
      cycles: perRow * elementCount(outer),
      scratchBytes: sortWorkspaceBytes(kernel.terms[0]!.dtype, length, count),
      variant: (args) => ({ tiles: tiling.slots(args), descending, count: args.add(count) }),
    }),
  ];
}
