import { at, is } from "../../src/vector/assembler.ts";
import type { Builder } from "../../src/vector/builder.ts";
import { times } from "../vector/harness.ts";

export const TILE_ROWS = 6;

/**
 * A kernel with the shape of a contraction: a tile's loop five levels deep, among dozens of other live words and
 * vectors, and before an epilogue that needs more registers than the accumulators leave.
 */
export function matmulKernel(k: Builder, vectors: number, unroll = 1): void {
  const [args, firstTile, endTile] = k.parameters;
  const { vectorBytes } = k.target;
  const words = times(36, (i) => k.loadWord(at(args, i * 8)));
  const hoisted = times(24, (i) => k.load("f32", at(args, 512 + i * 4), { stride: 0 }));
  const [a, b, c, rowStride, depth, stepStride, rows, columns, blocks, ...others] = words;

  k.range(firstTile, endTile, 1, (tile) => {
    const [batch, block] = k.divide(tile, blocks!);
    k.range(0, rows!, TILE_ROWS, (row) => {
      k.range(0, columns!, vectors * vectorBytes, (column) => {
        const sums = times(TILE_ROWS, () => times(vectors, () => k.variable(k.constant("f32", 0))));
        const panel = k.counter(k.plus(b!, k.times(column, depth!)));
        k.range(0, blocks!, 1, (part) => {
          const pointers = times(TILE_ROWS, (i) => k.pointer(a!, k.plus(k.times(k.plus(row, i), rowStride!), part)));
          const index = k.counter(0);
          k.repeat(depth!, () => {
            for (let step = 0; step < unroll; step++) {
              const panelRow = times(vectors, (j) => k.load("f32", at(panel, (step * vectors + j) * vectorBytes)));
              for (const [i, pointer] of pointers.entries()) {
                const scale = k.load("f32", at(pointer, index), { stride: 0 });
                for (const [j, sum] of sums[i]!.entries()) k.assign(sum, k.multiplyAdd(scale, panelRow[j]!, sum));
              }
              k.advance(index, stepStride!);
            }
            k.advance(panel, unroll * vectors * vectorBytes);
          });
        });
        const output = k.pointer(c!, k.plus(batch, block, column, ...others));
        for (const [i, rowSums] of sums.entries()) {
          k.if(is.lt(k.plus(row, i), rows!), () => {
            for (const [j, sum] of rowSums.entries()) {
              const terms = hoisted.map((factor) => k.mul(sum, factor));
              const value = terms.reduceRight((total, term) => k.op("max", total, term));
              k.store(at(k.pointer(output, k.times(rowStride!, i)), j * vectorBytes), value);
            }
          });
        }
      });
    });
  });
}
