import { type Dim, dims, formatShape, ShapeError } from "@rlx/ir";
import type { Importer } from "../import/importer.ts";
import type { Term } from "../import/term.ts";
import { repeat } from "../lists.ts";
import * as a from "./attributes.ts";
import { requireLength } from "./axes.ts";

// What convolution and pooling share: a window that slides over the spatial axes of `[batch, channels, ...spatial]`.

export const windowAttributes = {
  auto_pad: a.oneOf("NOTSET", "", "VALID", "SAME_UPPER", "SAME_LOWER"),
  kernel_shape: a.numbers,
  dilations: a.numbers,
  strides: a.numbers,
  pads: a.numbers,
};

export type WindowAttributes = Partial<a.Values<typeof windowAttributes>>;

/** How a window moves, in the form of the IR's attributes. */
export interface Sliding {
  readonly strides: readonly number[];
  readonly dilations: readonly number[];
  readonly before: readonly number[];
  readonly after: readonly number[];
}

export const spanOf = (size: number, dilation: number): number => (size - 1) * dilation + 1;

/** The strides, dilations and pads as the node spells them out. */
export function explicitSliding(count: number, own: WindowAttributes): Sliding {
  const listed = (
    list: readonly number[] | undefined,
    length: number,
    fill: number,
    role: string,
  ): readonly number[] => (list?.length ? requireLength(list, length, role) : repeat(fill, length));
  const pads = listed(own.auto_pad === "VALID" ? undefined : own.pads, 2 * count, 0, "pads");
  return {
    strides: listed(own.strides, count, 1, "strides"),
    dilations: listed(own.dilations, count, 1, "dilations"),
    before: pads.slice(0, count),
    after: pads.slice(count),
  };
}

/** Shares the total padding of each axis between its ends. */
export function sharedPadding(totals: readonly number[], moreAtEnd: boolean): Pick<Sliding, "before" | "after"> {
  const before = totals.map((total) => (moreAtEnd ? Math.floor(total / 2) : Math.ceil(total / 2)));
  return { before, after: totals.map((total, n) => total - before[n]!) };
}

export function slidingOf(g: Importer, x: Term, kernel: readonly number[], own: WindowAttributes): Sliding {
  if (x.rank !== kernel.length + 2) {
    throw new ShapeError(
      `a window of ${kernel.length} axes needs rank ${kernel.length + 2}, got ${formatShape(x.shape)}`,
    );
  }
  const sliding = explicitSliding(kernel.length, own);
  if (!own.auto_pad?.startsWith("SAME")) return sliding;
  const totals = kernel.map((size, n) => {
    const stride = sliding.strides[n]!;
    const lastStep = stride === 1 ? 1 : g.symbols.fixed(x.dims[n + 2]!) % stride || stride;
    return Math.max(spanOf(size, sliding.dilations[n]!) - lastStep, 0);
  });
  return { ...sliding, ...sharedPadding(totals, own.auto_pad === "SAME_UPPER") };
}

export function padSpatial(
  g: Importer,
  x: Term,
  before: readonly Dim[],
  after: readonly Dim[],
  fill: number | bigint,
): Term {
  if ([...before, ...after].every((width) => width === 0)) return x;
  return g.op({ kind: "pad", before: [0, 0, ...before], after: [0, 0, ...after] }, [x, g.like(x, fill)]);
}

/** Every window of `x`, as `[batch, channels, ...positions, ...kernel]`. */
export function patchesOf(
  g: Importer,
  x: Term,
  kernel: readonly number[],
  sliding: Sliding,
  fill: number | bigint,
): Term {
  return kernel.reduce(
    (patches, size, n) => g.windows(patches, n + 2, size, sliding.strides[n], sliding.dilations[n]),
    padSpatial(g, x, sliding.before, sliding.after, fill),
  );
}

/** The place of each element of these dims in row-major order. */
export function numbered(g: Importer, sizes: readonly Dim[]): Term {
  return g.reshape(g.iota(dims.product(sizes)), sizes);
}
