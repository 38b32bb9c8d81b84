import type { Builder } from "../builder/builder.ts";
import type { Operand } from "../ops/definition.ts";
import { sumOf, zeros } from "../ops/derivatives.ts";
import type { Contribution, Tangent } from "../ops/transform-rules.ts";
import { type Dim, dims } from "../types/dims.ts";
import { range, type Shape, sameDims } from "../types/shape.ts";

type Block = Extract<Contribution, { block: Operand }>;

/** Blocks that follow each other along an axis, with zeros in the gaps. */
interface Layer {
  readonly parts: Operand[];
  end: Dim;
}

/** Undoes broadcasting, by summing over the axes that `target` lacks or has with size 1. */
function sumTo(g: Builder<Operand>, x: Operand, target: readonly Dim[]): Operand {
  const sizes = x.shape.dims;
  if (sameDims(sizes, target)) return x;
  const added = sizes.length - target.length;
  const axes = range(0, sizes.length).filter((axis) => sizes[axis] !== 1 && (target[axis - added] ?? 1) === 1);
  const summed = axes.length > 0 ? g.reduce(x, "sum", axes) : x;
  return sameDims(summed.shape.dims, target) ? summed : g.reshape(summed, target);
}

function compareStarts({ start: a }: Block, { start: b }: Block): number {
  return Number(dims.atMost(b, a)) - Number(dims.atMost(a, b));
}

/** Collects the contributions to one value's cotangent. */
export class CotangentSum {
  readonly #g: Builder<Operand>;
  readonly #shape: Shape;
  #dense: Tangent;
  /** By place, so that the blocks of one place are summed before they are laid out. */
  readonly #blocks = new Map<string, Block>();
  readonly #additions: Extract<Contribution, { addTo: unknown }>[] = [];

  constructor(g: Builder<Operand>, shape: Shape) {
    this.#g = g;
    this.#shape = shape;
  }

  add(part: Contribution): void {
    const g = this.#g;
    if ("shape" in part) this.#dense = sumOf(g, [this.#dense, sumTo(g, part, this.#shape.dims)]);
    else if ("addTo" in part) this.#additions.push(part);
    else {
      const place = [part.axis, part.start, part.block.shape.dims[part.axis]!].map(dims.format).join();
      this.#blocks.set(place, { ...part, block: sumOf(g, [this.#blocks.get(place)?.block, part.block])! });
    }
  }

  total(): Operand {
    const blocks = [...this.#blocks.values()].sort(compareStarts);
    const laidOut = [...new Set(blocks.map(({ axis }) => axis))].flatMap((axis) =>
      this.#layOut(
        blocks.filter((block) => block.axis === axis),
        axis,
      ),
    );
    const base = sumOf(this.#g, [this.#dense, ...laidOut]) ?? zeros(this.#g, this.#shape);
    return this.#additions.reduce((total, addition) => addition.addTo(total), base);
  }

  /** Blocks that do not overlap, such as those of a split, become one concat. */
  #layOut(blocks: readonly Block[], axis: number): Operand[] {
    const { dims: sizes, dtype } = this.#shape;
    const fillUpTo = (layer: Layer, position: Dim): void => {
      const gap = dims.sub(position, layer.end);
      if (gap !== 0) layer.parts.push(zeros(this.#g, { dims: sizes.with(axis, gap), dtype }));
    };
    const layers: Layer[] = [];
    for (const { block, start } of blocks) {
      let layer = layers.find(({ end }) => dims.atMost(end, start));
      if (!layer) {
        layer = { parts: [], end: 0 };
        layers.push(layer);
      }
      fillUpTo(layer, start);
      layer.parts.push(block);
      layer.end = dims.add(start, block.shape.dims[axis]!);
    }
    for (const layer of layers) fillUpTo(layer, sizes[axis]!);
    return layers.map(({ parts }) => this.#g.concat(parts, axis));
  }
}
