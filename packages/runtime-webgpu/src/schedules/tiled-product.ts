import type { Kernel } from "@rlx/runtime";
import { type Dispatch, Shader } from "../wgsl/shader.ts";
import { fit, typeOf } from "../wgsl/values.ts";
import { accessOf, type Coordinates, countOver, divide, innerAxes, range, unravel } from "./axes.ts";
import type { Context } from "./context.ts";
import { multiplyPanels, PanelLoader } from "./panel.ts";
import { Point, quadAxis } from "./point.ts";

/** A contraction as a batch of matrix products. */
export interface Product {
  readonly kernel: Kernel;
  /** The product term, and its loads that move along the rows and along the columns. */
  readonly id: number;
  readonly left: number;
  readonly right: number;
  readonly batch: readonly number[];
  readonly rows: readonly number[];
  readonly columns: readonly number[];
  /** Where each step along a batch axis takes the next `length` of the depth, rather than all of it. */
  readonly split?: { readonly axis: number; readonly length: number };
}

/** The outputs of a workgroup, and its threads down and across. */
export interface Tile {
  readonly rows: number;
  readonly columns: number;
  readonly threads: readonly [down: number, across: number];
}

/** Two panels 128 wide and this deep fill the 16 KiB of workgroup memory that every device has. */
export const PANEL_DEPTH = 16;

/** A sum of more terms than the first is made of blocks of the second, which takes as many registers again. */
export const [LONGEST_PLAIN_SUM, SUM_BLOCK] = [1024, 512];

class TileShader {
  readonly shader: Shader;
  readonly groups: number;
  private readonly product: Product;
  private readonly tile: Tile;
  private readonly batch: Coordinates;
  /** The tile's first row and column, and the thread's place down and across it. */
  private readonly corner: readonly [string, string];
  private readonly place: readonly [string, string];

  constructor(product: Product, context: Context, tile: Tile) {
    const { kernel } = product;
    const shader = new Shader(context, tile.threads[0] * tile.threads[1]);
    const down = Math.ceil(countOver(kernel, product.rows) / tile.rows);
    const across = Math.ceil(countOver(kernel, product.columns) / tile.columns);
    const [line, column] = divide(shader, "group", shader.size(across));
    const [batch, row] = divide(shader, line, shader.size(down));
    this.shader = shader;
    this.groups = countOver(kernel, product.batch) * down * across;
    this.product = product;
    this.tile = tile;
    this.batch = unravel(shader, kernel, product.batch, batch);
    this.corner = [shader.let(`${row} * ${tile.rows}`), shader.let(`${column} * ${tile.columns}`)];
    this.place = divide(shader, "thread", String(tile.threads[1]));
  }

  /** Returns the thread's sums, row by row. */
  accumulate(): string[] {
    const { shader, tile, batch } = this;
    const { kernel, split, ...product } = this.product;
    const type = typeOf(kernel.terms[product.id]!.dtype);
    const depth = innerAxes(kernel);
    const side = (i: 0 | 1, load: number, free: readonly number[], width: number) => {
      const matrix = { access: accessOf(kernel, load), batch, free, depth };
      const loader = new PanelLoader(shader, kernel, matrix, { array: `panel${i}`, type, width, depth: PANEL_DEPTH });
      const blocks = range(width / 4 / tile.threads[i]).map((block) => `${this.place[i]} + ${block * tile.threads[i]}`);
      return { loader, panel: loader.panel, blocks, fetch: loader.aim(this.corner[i]) };
    };
    const sides = [
      side(0, product.left, product.rows, tile.rows),
      side(1, product.right, product.columns, tile.columns),
    ] as const;
    const zeros = () =>
      range(4 * sides[0].blocks.length).map(() => sides[1].blocks.map(() => shader.var(`vec4<${type}>()`)));
    const sums = zeros();
    const totals = (split?.length ?? countOver(kernel, depth)) > LONGEST_PLAIN_SUM ? zeros().flat() : undefined;

    const whole = shader.size(countOver(kernel, depth));
    const start = shader.let(split ? `${batch.get(split.axis)} * ${shader.size(split.length)}` : "0");
    const end = shader.let(split ? `min(${start} + ${shader.size(split.length)}, ${whole})` : whole);
    // Each round fetches one pair of panels while it multiplies the pair before.
    shader.loop(start, `${end} + ${PANEL_DEPTH}`, PANEL_DEPTH, (at) => {
      const fetched = sides.map(({ fetch }) => fetch(at, end));
      shader.if(`${at} > ${start}`, () => multiplyPanels(shader, ...sides, sums));
      shader.barrier();
      for (const [i, { loader }] of sides.entries()) loader.put(fetched[i]!);
      shader.barrier();
      if (!totals) return;
      shader.if(`((${at} - ${start}) & ${SUM_BLOCK - 1}) == 0`, () => {
        for (const [i, sum] of sums.flat().entries()) shader.line(`${totals[i]} += ${sum}; ${sum} = vec4<${type}>();`);
      });
    });
    return sums.flat().map((sum, i) => (totals ? `${totals[i]} + ${sum}` : sum));
  }

  /** The epilogue is in a loop, so that there is one copy of it however large the tile is. */
  store(sums: readonly string[]): void {
    const { shader, tile, corner, place } = this;
    const { kernel, id, rows, columns } = this.product;
    const { dtype } = kernel.terms[id]!;
    const quadsAcross = tile.columns / 4 / tile.threads[1];
    const laneAxis = quadAxis(kernel, columns.at(-1));
    const lanes = laneAxis === undefined ? 1 : 4;
    const table = shader.var(`array(${sums.join(", ")})`);
    shader.loop(0, 4 * sums.length, lanes, (element) => {
      const [line, quad] = divide(shader, `(${element} >> 2u)`, String(quadsAcross));
      const row = shader.let(`${corner[0]} + 4 * (${place[0]} + (${line} >> 2u) * ${tile.threads[0]}) + (${line} & 3)`);
      const column = shader.let(`${corner[1]} + 4 * (${place[1]} + ${quad} * ${tile.threads[1]}) + (${element} & 3)`);
      const [height, width] = [rows, columns].map((axes) => shader.size(countOver(kernel, axes)));
      shader.if(`(${row} < ${height}) & (${column} < ${width})`, () => {
        const coordinates = unravel(shader, kernel, columns, column, unravel(shader, kernel, rows, row, this.batch));
        const point = new Point(shader, kernel, coordinates, laneAxis);
        const sum = (lane: number) => `${table}[${element} >> 2u][${lanes === 4 ? lane : `${element} & 3`}]`;
        const sealed = (x: string) => (typeOf(dtype) === "f32" ? `opaque(${x})` : x);
        point.define(
          id,
          range(lanes).map((lane) => shader.let(fit(dtype, sealed(sum(lane))))),
        );
        for (const store of kernel.stores) point.store(store);
      });
    });
  }
}

/** Each workgroup computes a tile, with the sums in its threads' registers and the operands in workgroup memory. */
export function tiledProduct(product: Product, context: Context, tile: Tile): Dispatch {
  const tiles = new TileShader(product, context, tile);
  tiles.store(tiles.accumulate());
  return tiles.shader.finish(tiles.groups);
}
