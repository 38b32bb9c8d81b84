import {
  type Access,
  type AxisChoice,
  axesOf,
  denseAccess,
  type Kernel,
  mergeAxes,
  plainStore,
  type Store,
  TermRewriter,
  withAxes,
} from "@rlx/runtime";
import type { Context } from "../context.ts";
import { lanesOf } from "../costs.ts";
import type { Launch } from "../launch.ts";
import { scheduleMap } from "../map.ts";
import { largestTile } from "../register-tile.ts";
import { type Load, sizeOf, stage } from "../restage.ts";
import { operandsOf } from "./operands.ts";

/**
 * Winograd's F(2×2, 3×3): four outputs of a 3×3 convolution from 16 products in place of 36. Its transforms only add
 * and halve, so it is about as accurate as the direct sum. Larger tiles would save more, and lose digits.
 */

type Matrix = readonly (readonly number[])[];

// biome-ignore format: matrices
const TRANSFORMS = {
  input: [[1, 0, -1, 0], [0, 1, 1, 0], [0, -1, 1, 0], [0, 1, 0, -1]],
  filter: [[1, 0, 0], [0.5, 0.5, 0.5], [0.5, -0.5, 0.5], [0, 0, 1]],
  output: [[1, 1, 1, 0], [0, 1, -1, -1]],
};
const PLANES = 16;

/** With fewer channels the transforms cost more than they save, and with fewer tiles the larger weights do. */
const LEAST_CHANNELS = 32;
const LEAST_TILES = 40;
/** Keeps the planes out of each other's cache sets. */
const PLANE_PADDING = 80;

/** `M · grid · Mᵀ` in row-major order, as terms. The grid's element is asked for by row and column. */
function transform(terms: TermRewriter, matrix: Matrix, element: (row: number, column: number) => number): number[] {
  const apply = (kind: "add" | "sub" | "mul", ...operands: number[]) =>
    terms.add({ kind: "apply", dtype: "f32", operands, op: { kind } });
  const combine = (weights: readonly number[], values: readonly number[]): number => {
    const lead = weights.findIndex((weight) => weight > 0);
    const sum = weights.reduce(
      (total, weight, i) => (i === lead || weight === 0 ? total : apply(weight > 0 ? "add" : "sub", total, values[i]!)),
      values[lead]!,
    );
    return weights[lead] === 1
      ? sum
      : apply("mul", sum, terms.add({ kind: "literal", dtype: "f32", operands: [], value: weights[lead]! }));
  };
  const places = [...matrix[0]!.keys()];
  const columns = places.map((column) => places.map((row) => element(row, column)));
  return matrix.flatMap((down) => {
    const row = columns.map((column) => combine(down, column));
    return matrix.map((across) => combine(across, row));
  });
}

/** A contraction's axes as those of a convolution. */
interface Convolution {
  readonly images: AxisChoice[];
  readonly height: AxisChoice;
  readonly width: AxisChoice;
  readonly filters: AxisChoice;
  readonly channels: AxisChoice;
  readonly window: readonly [AxisChoice, AxisChoice];
}

/** The kernel's outer axes are rows and then the column, and its first operand has the rows. */
function asConvolution(kernel: Kernel, context: Context): Convolution | undefined {
  const [x, weight] = operandsOf(kernel);
  const images = axesOf(kernel);
  const inner = images.splice(kernel.outerRank);
  const [height, width, filters] = images.splice(-3);
  if (!filters || inner.length !== 3 || x.dtype !== "f32" || !context.operand(weight.access.buffer).lasts)
    return undefined;
  const { strides } = x.access;
  const [down, across] = [height!, width!].map(({ from, extent }) =>
    inner.find((axis) => axis.extent === 3 && strides[axis.from] === strides[from] && extent % 2 === 0),
  );
  const channels = inner.find((axis) => axis !== down && axis !== across && strides[axis.from] === 1);
  if (!down || !across || down === across || !channels || context.overwrites) return undefined;
  const pays =
    Math.min(channels.extent, filters.extent) >= LEAST_CHANNELS &&
    sizeOf([...images, height!, width!]) >= 4 * LEAST_TILES;
  return pays && filters.extent % panelWidth(context) === 0
    ? { images, height: height!, width: width!, filters, channels, window: [down, across] }
    : undefined;
}

const panelWidth = ({ target }: Context): number => largestTile(target, "f32").vectors * lanesOf(target);

/** A map that transforms the window under each point of some axes into planes. */
function toPlanes(
  kernel: Kernel,
  load: Load,
  matrix: Matrix,
  { window }: Convolution,
  axes: AxisChoice[],
  plane: (index: number) => Access,
): Kernel {
  const { buffer, offset, strides } = load.access;
  const terms = new TermRewriter(kernel);
  const values = transform(terms, matrix, (row, column) =>
    terms.load("f32", {
      buffer,
      offset: offset + row * strides[window[0].from]! + column * strides[window[1].from]!,
      strides: axes.map(({ from, scale = 1 }) => strides[from]! * scale),
      lookups: [],
    }),
  );
  const stores = values.map((value, index) => plainStore(value, plane(index)));
  const extents = axes.map(({ extent }) => extent);
  return mergeAxes({ family: "map", fused: kernel.fused, extents, outerRank: axes.length, terms: terms.terms, stores });
}

/** A map that turns the planes of sums into four outputs at each point, and runs the epilogue on each. */
function fromPlanes(
  kernel: Kernel,
  { height, width }: Convolution,
  axes: AxisChoice[],
  plane: (index: number) => Access,
): Kernel {
  const all = new TermRewriter(kernel);
  const outputs = transform(all, TRANSFORMS.output, (row, column) => all.load("f32", plane(4 * row + column)));
  const stores = outputs.flatMap((output, corner): Store[] => {
    const lowered = withAxes(kernel, axesOf(kernel), [], { axis: height.from, steps: corner >> 1 });
    const shifted = withAxes(lowered, axes, [], { axis: width.from, steps: corner & 1 });
    const ids: number[] = [];
    for (const term of shifted.terms)
      ids.push(term.kind === "product" ? output : all.add({ ...term, operands: term.operands.map((id) => ids[id]!) }));
    return shifted.stores.map(({ value, access }) => plainStore(ids[value]!, access));
  });
  const map = { ...kernel, family: "map" as const, extents: axes.map(({ extent }) => extent), outerRank: axes.length };
  const needed = new TermRewriter({ ...map, terms: all.terms, stores });
  return mergeAxes({ ...map, stores: stores.map((store) => needed.copyStore(store)), terms: needed.terms });
}

/**
 * The launches before and after a product of 16 planes, whose second operand is in panels already, if the kernel is a
 * convolution that gains from it.
 */
export function winograd(
  kernel: Kernel,
  context: Context,
): { before: Launch[]; product: Kernel; after: Launch[] } | undefined {
  const convolution = asConvolution(kernel, context);
  if (!convolution) return undefined;
  const { images, height, width, filters, channels, window } = convolution;
  const [x, weight] = operandsOf(kernel);
  const tiles = [...images, ...[height, width].map(({ from, extent }) => ({ from, extent: extent / 2, scale: 2 }))];
  const dense =
    (buffer: number, axes: readonly AxisChoice[], planeSize: number) =>
    (index: number): Access => ({
      ...denseAccess(
        buffer,
        axes.map(({ extent }) => extent),
        [...axes.keys()],
      ),
      offset: index * planeSize,
    });
  const [inputs, sums] = [channels, filters].map((last) => {
    const axes = [...tiles, last];
    const size = sizeOf(axes) + PLANE_PADDING;
    const buffer = context.addBuffer("f32", [PLANES, size]);
    return { axes, plane: dense(buffer, axes, size), buffer, size };
  });

  const panel = panelWidth(context);
  const panelAxes = [
    { from: filters.from, extent: filters.extent / panel, scale: panel },
    channels,
    { from: filters.from, extent: panel },
  ];
  const weightSize = sizeOf(panelAxes);
  const fill = (from: number, to: number): Launch => {
    const load = { ...weight, access: { ...weight.access, buffer: from } };
    return scheduleMap(
      toPlanes(kernel, load, TRANSFORMS.filter, convolution, panelAxes, dense(to, panelAxes, weightSize)),
      context,
    )[0]!;
  };
  const copy = { dtype: "f32" as const, size: PLANES * weightSize, format: `Winograd panels of ${panel}`, fill };
  const panels = stage(weight, [filters, channels, ...window], copy, context).buffer;

  const terms = new TermRewriter(kernel);
  const access = (buffer: number, ...strides: number[]): Access => ({ buffer, offset: 0, strides, lookups: [] });
  const operands = [
    terms.load("f32", access(inputs!.buffer, inputs!.size, channels.extent, 0, 1)),
    terms.load("f32", access(panels, weightSize, 0, channels.extent, panel)),
  ];
  const store = plainStore(
    terms.add({ kind: "product", dtype: "f32", operands }),
    access(sums!.buffer, sums!.size, filters.extent, 1, 0),
    true,
  );
  const extents = [PLANES, sizeOf(tiles), filters.extent, channels.extent];
  return {
    before: scheduleMap(toPlanes(kernel, x, TRANSFORMS.input, convolution, inputs!.axes, inputs!.plane), context),
    product: { ...kernel, extents, outerRank: 3, terms: terms.terms, stores: [store] },
    after: scheduleMap(fromPlanes(kernel, convolution, sums!.axes, sums!.plane), context),
  };
}
