import type { DType } from "@rlx/ir";
import { laneTypeOf } from "../../elements/memory.ts";
import { at, is } from "../../vector/assembler.ts";
import { laneBytes } from "../../vector/builder.ts";
import type { Register, Word } from "../../vector/program.ts";
import type { Cursor } from "../cursor.ts";
import { largestTile } from "../register-tile.ts";

/** A block of the packed operand. Its depth is `length` steps of the last inner axis at some points of the others. */
export interface PanelBlock {
  /** At the block's first column, and at its first step along the last inner axis. */
  readonly cursor: Cursor;
  readonly site: number;
  readonly dtype: DType;
  readonly columns: Word;
  readonly segments: readonly [start: Word, end: Word];
  readonly length: Word;
}

/** How many rows ahead of the copy to ask for. Rows are too short and too far apart for the hardware to guess. */
const PREFETCH_ROWS = 8;

/** Copies a block into panels, each one register tile wide and row-major, `panelBytes` apart. */
export function packPanels(block: PanelBlock, destination: Register, panelBytes: Word): void {
  const { k } = block.cursor;
  const type = laneTypeOf(block.dtype);
  const width = largestTile(k.target, type).vectors * k.lanes;
  const panels = { width, laneBytes: laneBytes(type), rowBytes: width * laneBytes(type), panelBytes };
  const next = k.counter(destination);
  k.range(...block.segments, 1, (segment) => {
    const cursor = block.cursor.movedOver(k.innerAxes.slice(0, -1), segment);
    const isDense = typeof k.blueprint.sites[block.site]!.strides[k.vectorAxis] === "number";
    (isDense ? packRows : packColumns)({ ...block, cursor }, next, panels);
    k.advance(next, k.times(block.length, panels.rowBytes));
  });
}

interface Panels {
  readonly width: number;
  readonly laneBytes: number;
  readonly rowBytes: number;
  readonly panelBytes: Word;
}

function packRows({ cursor, site, dtype, columns, length }: PanelBlock, start: Register, panels: Panels): void {
  const { k } = cursor;
  const depth = k.innerAxes.at(-1)!;
  const ahead = k.times(k.strideBytes(site, depth), PREFETCH_ROWS);
  k.range(0, length, 1, (step) => {
    const row = cursor.moved(depth, step);
    const to = k.counter(k.pointer(start, k.times(step, panels.rowBytes)));
    const column = k.counter(0);
    k.while(is.le(column, k.minus(columns, panels.width)), () => {
      const from = row.moved(k.vectorAxis, column);
      const later = k.pointer(from.addresses[site]!, ahead);
      for (let lane = 0; lane < panels.width; lane += k.lanes) {
        const bytes = lane * k.blueprint.sites[site]!.bytes;
        if (bytes % 64 === 0) k.emit({ kind: "prefetch", address: at(later, bytes) });
        k.store(at(to, lane * panels.laneBytes), from.moved(k.vectorAxis, lane).load(site, dtype));
      }
      k.advance(to, panels.panelBytes);
      k.advance(column, panels.width);
    });
    k.while(is.lt(column, columns), () => {
      k.store(to, row.moved(k.vectorAxis, column, k.least(k.minus(columns, column), k.lanes)).load(site, dtype));
      k.advance(to, k.lanes * panels.laneBytes);
      k.advance(column, k.lanes);
    });
  });
}

function packColumns({ cursor, site, dtype, columns, length }: PanelBlock, start: Register, panels: Panels): void {
  const { k } = cursor;
  const depth = k.innerAxes.at(-1)!;
  const { strides, bytes } = k.blueprint.sites[site]!;
  k.range(0, columns, k.lanes, (column) => {
    const [panel, lane] = [k.word("shr", column, Math.log2(panels.width)), k.word("and", column, panels.width - 1)];
    const to = k.counter(k.plus(start, k.times(panel, panels.panelBytes), k.times(lane, panels.laneBytes)));
    const step = k.counter(0);
    const copyRest = (from: Cursor) =>
      k.while(is.lt(step, length), () => {
        k.store(to, from.moved(depth, step).load(site, dtype));
        k.advance(to, panels.rowBytes);
        k.advance(step, 1);
      });
    const copyWhole = () => {
      const from = cursor.moved(k.vectorAxis, column);
      if (bytes === 4 && strides[depth] === 1) {
        const stride = k.strideBytes(site, k.vectorAxis);
        k.while(is.le(step, k.minus(length, 4)), () => {
          const rows = k.loadColumns(from.moved(depth, step).addresses[site]!, stride);
          for (const [i, row] of rows.entries()) k.store(at(to, i * panels.rowBytes), row);
          k.advance(to, 4 * panels.rowBytes);
          k.advance(step, 4);
        });
      }
      copyRest(from);
    };
    const left = k.minus(columns, column);
    k.if(is.ge(left, k.lanes), copyWhole, () => copyRest(cursor.moved(k.vectorAxis, column, left)));
  });
}
