import type { Access, Kernel } from "@rlx/runtime";
import type { Shader } from "../wgsl/shader.ts";
import type { ValueType } from "../wgsl/values.ts";
import { type Coordinates, countOver, displacement, movesInQuads, range, unravel, valueAt } from "./axes.ts";

/**
 * `width` by `depth` elements of an operand in workgroup memory, as blocks of 4 by 4. A block is four quads, which run
 * along whichever side was contiguous in the source. Quad j of block (d, w) is at `d * width + j * width / 4 + w`, so
 * threads that take neighbouring blocks read neighbouring quads, without bank conflicts.
 */
export interface Panel {
  readonly array: string;
  readonly type: ValueType;
  readonly width: number;
  readonly depth: number;
  readonly quadsAlongDepth: boolean;
}

/** A matrix within a buffer. Each side may be several axes, as for the patches of a convolution. */
export interface Matrix {
  readonly access: Access;
  /** The coordinates of the axes that are on neither side. */
  readonly batch: Coordinates;
  readonly free: readonly number[];
  readonly depth: readonly number[];
}

/** Loads a thread's share of the panel that starts at a depth, with zeros from `end` on. */
export type Fetch = (start: string, end: string) => string[];

/** Copies panels of a matrix to workgroup memory, through registers, so that the next can be on its way during the sums. */
export class PanelLoader {
  readonly panel: Panel;
  private readonly shader: Shader;
  private readonly kernel: Kernel;
  private readonly matrix: Matrix;
  private readonly loadsQuads: boolean;
  /** Where each of a thread's quads starts within the panel, and its place in the array. */
  private readonly quads: { free: string; depth: string; slot: string }[];

  constructor(shader: Shader, kernel: Kernel, matrix: Matrix, shape: Omit<Panel, "quadsAlongDepth">) {
    const { access } = matrix;
    const [lastFree, lastDepth] = [matrix.free.at(-1)!, matrix.depth.at(-1)!];
    const { array, type, width, depth } = shape;
    const quadsAlongDepth =
      access.strides[lastDepth] === 1 && kernel.extents[lastDepth]! >= (matrix.depth.length > 1 ? 16 : 0);
    this.shader = shader;
    this.kernel = kernel;
    this.matrix = matrix;
    this.panel = { ...shape, quadsAlongDepth };
    this.loadsQuads = movesInQuads(kernel, access, quadsAlongDepth ? lastDepth : lastFree);
    shader.workgroupArray(array, `vec4<${type}>`, (width * depth) / 4);
    this.quads = range((width * depth) / 4 / shader.threads).map((round) => {
      const quad = shader.let(`u32(thread + ${round * shader.threads})`);
      const perLine = (quadsAlongDepth ? depth : width) / 4;
      const [line, place] = [shader.let(`i32(${quad} / ${perLine}u)`), shader.let(`i32(${quad} % ${perLine}u)`)];
      if (!quadsAlongDepth) return { free: `${place} * 4`, depth: line, slot: quad };
      return {
        free: line,
        depth: `${place} * 4`,
        slot: `${place} * ${width} + (${line} & 3) * ${width / 4} + (${line} >> 2u)`,
      };
    });
  }

  /** Works out the addresses for the panels whose free side starts at `first`. */
  aim(first: string): Fetch {
    const { shader, matrix, loadsQuads } = this;
    const { type, quadsAlongDepth } = this.panel;
    const memory = shader.memory(matrix.access.buffer);
    const base = valueAt(shader, matrix.access, matrix.batch);
    const starts = this.quads.map(({ free }) => this.offsets(matrix.free, `${first} + ${free}`, !quadsAlongDepth));
    return (start, end) =>
      this.quads.map(({ depth }, i) => {
        const at = shader.let(`${start} + ${depth}`);
        const [across, down] = [starts[i]!, this.offsets(matrix.depth, at, quadsAlongDepth)];
        const place = (lane: number) => `${base} + ${across[lane % across.length]} + ${down[lane % down.length]}`;
        const quad = loadsQuads
          ? memory.call("loadQuad", place(0))
          : `vec4(${range(4).map((lane) => memory.call("load", place(lane)))})`;
        const counts = quadsAlongDepth ? `(${at} + vec4(0, 1, 2, 3)) < vec4(${end})` : `${at} < ${end}`;
        return shader.let(`select(vec4<${type}>(), ${quad}, ${counts})`);
      });
  }

  put(fetched: readonly string[]): void {
    for (const [i, { slot }] of this.quads.entries()) this.shader.line(`${this.panel.array}[${slot}] = ${fetched[i]};`);
  }

  /** How far a quad's elements lie along one side. Those past its end repeat the last. */
  private offsets(axes: readonly number[], index: string, isAlong: boolean): string[] {
    const { shader, kernel } = this;
    const [count, span] = !isAlong ? [1, 1] : this.loadsQuads ? [1, 4] : [4, 1];
    const last = shader.size(Math.max(countOver(kernel, axes) - span, 0));
    return range(count).map((lane) => {
      const coordinates = unravel(shader, kernel, axes, shader.let(`min(${index} + ${lane}, ${last})`));
      return shader.let(displacement(shader, this.matrix.access, coordinates));
    });
  }
}

/** A panel, and the blocks across its width that a thread takes. */
export interface Share {
  readonly panel: Panel;
  readonly blocks: readonly string[];
}

/**
 * Adds the product of two panels to a thread's sums: a variable for each row and each quad of columns. Every sum takes
 * its terms in the order of their depth, so its bits do not depend on the shape of the tile.
 */
export function multiplyPanels(shader: Shader, left: Share, right: Share, sums: readonly (readonly string[])[]): void {
  const { type, depth } = left.panel;
  shader.loop(0, depth / 4, 1, (level) => {
    const read = ({ array, width }: Panel, block: string) =>
      range(4).map((j) => shader.let(`${array}[${level} * ${width} + ${(j * width) / 4} + ${block}]`));
    const columns = right.blocks.map((block) => {
      const quads = read(right.panel, block);
      return right.panel.quadsAlongDepth
        ? range(4).map((d) => shader.let(`vec4(${quads.map((quad) => `${quad}[${d}]`)})`))
        : quads;
    });
    for (const [b, block] of left.blocks.entries()) {
      const quads = read(left.panel, block);
      for (const d of range(4)) {
        for (const i of range(4)) {
          const scale = `vec4(${left.panel.quadsAlongDepth ? `${quads[i]}[${d}]` : `${quads[d]}[${i}]`})`;
          for (const [c, sum] of sums[4 * b + i]!.entries()) {
            const column = columns[c]![d];
            shader.line(
              `${sum} = ${type === "f32" ? `fma(${scale}, ${column}, ${sum})` : `${scale} * ${column} + ${sum}`};`,
            );
          }
        }
      }
    }
  });
}
