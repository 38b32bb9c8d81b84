import { byteSize } from "@rlx/ir";
import {
  accumulatorType,
  axesOf,
  contractionAsRow,
  denseAccess,
  type Kernel,
  mergeAxes,
  plainStore,
  TermRewriter,
  withAxes,
} from "@rlx/runtime";
import { accessOf, countOver, innerAxes, outerAxes, powerOfTwoAbove } from "./axes.ts";
import type { Context, Step } from "./context.ts";
import { BUSY_GROUPS } from "./row.ts";
import { LONGEST_PLAIN_SUM, PANEL_DEPTH, type Product, SUM_BLOCK, type Tile, tiledProduct } from "./tiled-product.ts";

const FLAT: Tile = { rows: 16, columns: 64, threads: [4, 16] };
const NARROW: Tile = { rows: 64, columns: 16, threads: [16, 4] };
const SMALL: Tile = { rows: 32, columns: 32, threads: [8, 8] };
const USUAL: Tile = { rows: 64, columns: 64, threads: [16, 16] };

/** More sums to a thread mean fewer reads of workgroup memory, but also fewer threads in flight. Only a timing can tell. */
const CONTENDERS: readonly Tile[] = [
  USUAL,
  SMALL,
  { rows: 64, columns: 64, threads: [8, 16] },
  { rows: 128, columns: 64, threads: [16, 16] },
  { rows: 128, columns: 128, threads: [16, 16] },
];

/** In multiplications. Below the first a tile is mostly padding, and below the second a timing costs more than it saves. */
const [LEAST_TILED_WORK, LEAST_TUNED_WORK] = [2 ** 12, 2 ** 27];
const LEAST_SIDE = 4;
const SHORTEST_SPLIT = 256;

/** Sorts the outer axes by the operand that they move. The stores are contiguous along the columns if anywhere. */
function asProduct(kernel: Kernel): Product {
  const id = kernel.terms.findIndex(({ kind }) => kind === "product");
  const stored = kernel.stores[0]!.access.strides;
  const axes = outerAxes(kernel).sort((a, b) => Math.abs(stored[b]!) - Math.abs(stored[a]!));
  const moves = (load: number, axis: number | undefined) => accessOf(kernel, load).strides[axis!] !== 0;
  const [first, second] = kernel.terms[id]!.operands as [number, number];
  const [left, right] = moves(second, axes.at(-1)) ? [first, second] : [second, first];
  const rows = axes.filter((axis) => !moves(right, axis));
  const columns = axes.filter((axis) => moves(right, axis) && !moves(left, axis));
  return {
    kernel,
    id,
    left,
    right,
    rows,
    columns,
    batch: axes.filter((axis) => moves(left, axis) && moves(right, axis)),
  };
}

function sizesOf({
  kernel,
  batch,
  rows,
  columns,
}: Product): [batch: number, rows: number, columns: number, depth: number] {
  const count = (axes: readonly number[]) => countOver(kernel, axes);
  return [count(batch), count(rows), count(columns), count(innerAxes(kernel))];
}

function tileCount(product: Product, tile: Tile): number {
  const [batch, rows, columns] = sizesOf(product);
  return batch * Math.ceil(rows / tile.rows) * Math.ceil(columns / tile.columns);
}

function defaultTile(product: Product): Tile {
  const [, rows, columns] = sizesOf(product);
  if (rows <= FLAT.rows && columns > SMALL.columns) return FLAT;
  if (columns <= NARROW.columns && rows > SMALL.rows) return NARROW;
  return Math.min(rows, columns) <= SMALL.rows || tileCount(product, USUAL) < BUSY_GROUPS ? SMALL : USUAL;
}

function tiled(product: Product, context: Context): Step {
  const { kernel, id, left, right, split } = product;
  const [batch, rows, columns, whole] = sizesOf(product);
  const depth = split?.length ?? whole;
  const preferred = defaultTile(product);
  if (batch * rows * columns * depth < LEAST_TUNED_WORK || !CONTENDERS.includes(preferred)) {
    return tiledProduct(product, context, preferred);
  }
  const tiles = [...new Set([preferred, ...CONTENDERS])].filter(
    (tile) => tile.rows < 2 * rows && tile.columns < 2 * columns,
  );
  const layouts = [left, right].map((load) => accessOf(kernel, load).strides.at(-1) === 1);
  const sizes = [batch, rows, columns, depth].map(powerOfTwoAbove);
  const key = `${kernel.terms[id]!.dtype} ${sizes} ${layouts} ${innerAxes(kernel).length} ${tiles.map((tile) => CONTENDERS.indexOf(tile))}`;
  return tiles.length > 1
    ? { key, variants: tiles.map((tile) => tiledProduct(product, context, tile)) }
    : tiledProduct(product, context, preferred);
}

/** Parts of the depth are multiplied side by side. A row kernel then adds them in order, and has the epilogue. */
function splitDepth(product: Product, context: Context, length: number): Step[] {
  const { kernel, id } = product;
  const { outerRank } = kernel;
  const term = kernel.terms[id]!;
  const dtype = accumulatorType(term.dtype);
  const parts = { from: -1, extent: Math.ceil(sizesOf(product)[3] / length) };
  const [outer, inner] = [axesOf(kernel).slice(0, outerRank), axesOf(kernel).slice(outerRank)];
  const order = [outerRank, ...product.batch, ...product.rows, ...product.columns];
  const partials = context.temporary(dtype, [parts.extent, countOver(kernel, outerAxes(kernel))]);

  const widened = withAxes(kernel, [...outer, parts], inner);
  const first: Kernel = {
    ...widened,
    terms: [widened.terms[product.left]!, widened.terms[product.right]!, { ...term, dtype, operands: [0, 1] }],
    stores: [plainStore(2, denseAccess(partials, widened.extents, order), true)],
  };
  const split = { axis: outerRank, length };
  const multiplied = tiled(
    { ...product, kernel: first, id: 2, left: 0, right: 1, batch: [outerRank, ...product.batch], split },
    context,
  );

  const adding = withAxes(kernel, outer, [parts]);
  const rewriter = new TermRewriter(adding, (old, own) => {
    if (old !== id) return undefined;
    const operands = [own.load(dtype, denseAccess(partials, adding.extents, order))];
    return own.cast(own.add({ kind: "reduce", reduction: "sum", dtype, operands }), term.dtype);
  });
  const stores = adding.stores.map((store) => rewriter.copyStore(store));
  return [multiplied, ...context.schedule(mergeAxes({ ...adding, family: "row", terms: rewriter.terms, stores }))];
}

/** Matmul and convolution. How a sum is split depends on the shape alone, never on a timing. */
export function scheduleContraction(kernel: Kernel, context: Context): Step[] {
  const product = asProduct(kernel);
  const [batch, rows, columns, depth] = sizesOf(product);
  const suitsTiles =
    Math.min(rows, columns, depth) >= LEAST_SIDE &&
    rows * columns * depth >= LEAST_TILED_WORK &&
    byteSize(kernel.terms[product.id]!.dtype) <= 4 &&
    [product.left, product.right].every((load) => accessOf(kernel, load).lookups.length === 0);
  // A matrix-vector product is bound by memory, and a row kernel reads the matrix once in its own order.
  if (!suitsTiles) return context.schedule(mergeAxes(contractionAsRow(kernel)));

  const forOccupancy = Math.min(
    Math.floor(BUSY_GROUPS / tileCount(product, defaultTile(product))),
    Math.floor(depth / SHORTEST_SPLIT),
  );
  const forAccuracy = Math.ceil(depth / (SUM_BLOCK * (LONGEST_PLAIN_SUM - SUM_BLOCK)));
  const fitting = Math.floor(context.target.windowBytes / (4 * batch * rows * columns));
  const parts = Math.min(Math.max(forOccupancy, forAccuracy), fitting);
  if (parts <= 1) return [tiled(product, context)];
  return splitDepth(product, context, PANEL_DEPTH * Math.ceil(depth / parts / PANEL_DEPTH));
}
