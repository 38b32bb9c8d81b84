import { type Dim, dims, extremes } from "@rlx/ir";
import type { Importer } from "../import/importer.ts";
import type { Term } from "../import/term.ts";
import { range, repeat } from "../lists.ts";
import * as a from "./attributes.ts";
import { requireLength, requireRank } from "./axes.ts";
import { type Operators, operator, widening } from "./operator.ts";
import {
  explicitSliding,
  numbered,
  padSpatial,
  patchesOf,
  type Sliding,
  slidingOf,
  spanOf,
  windowAttributes,
} from "./windows.ts";

const poolAttributes = { ...windowAttributes, kernel_shape: a.required(a.numbers), ceil_mode: 0 };

interface Pooling extends Sliding {
  readonly sizes: readonly number[];
  /** The part of `after` that only lets a last, partial window in. */
  readonly overhang: readonly number[];
}

function poolingOf(g: Importer, x: Term, own: a.Values<typeof poolAttributes>): Pooling {
  const sizes = own.kernel_shape;
  const sliding = slidingOf(g, x, sizes, own);
  const roundsUp = own.ceil_mode && !own.auto_pad.startsWith("SAME");
  // No window may start in the padding at the end.
  const overhang = sizes.map((size, n) => {
    const room = spanOf(size, sliding.dilations[n]!) - 1 - sliding.after[n]!;
    const most = roundsUp ? Math.max(Math.min(sliding.strides[n]! - 1, room), 0) : 0;
    const length = x.dims[n + 2]!;
    if (typeof length !== "number" || most === 0) return most;
    const needed = (room + 1 - length - sliding.before[n]!) % sliding.strides[n]!;
    const missing = needed < 0 ? needed + sliding.strides[n]! : needed + 0;
    return length + sliding.before[n]! <= room ? most : missing <= most ? missing : 0;
  });
  return { ...sliding, sizes, overhang, after: sliding.after.map((width, n) => width + overhang[n]!) };
}

/** Whether the IR's own ops take it, which they do unless a window could hold nothing but padding. */
function isUsual({ sizes, dilations, before, after }: Pooling): boolean {
  return sizes.every((size, n) => Math.max(before[n]!, after[n]!) < spanOf(size, dilations[n]!));
}

const windowAxes = ({ sizes }: Pooling): number[] => range(-sizes.length, 0);
const spatialAxes = (x: Term): number[] => range(2, x.rank);

/** Where in `x` the first greatest element of each window is. */
function placesOfMaxima(g: Importer, x: Term, maxima: Term, pooling: Pooling, isColumnMajor: boolean): Term {
  const { sizes } = pooling;
  const spatial = x.dims.slice(2);
  const nowhere = 2 ** 31 - 1;
  const patches = patchesOf(g, x, sizes, pooling, 0);
  const places = patchesOf(g, numbered(g, [1, 1, ...spatial]), sizes, pooling, nowhere);
  const matches = g.or(
    g.eq(patches, g.reshape(maxima, [...maxima.dims, ...repeat(1, sizes.length)])),
    g.ne(patches, patches),
  );
  const first = g.min(g.where(matches, places, g.like(places, nowhere)), windowAxes(pooling));
  const within = isColumnMajor ? g.gather(g.flatten(g.transpose(numbered(g, spatial.toReversed()))), first) : first;
  const planes = g.cast(numbered(g, [...x.dims.slice(0, 2), ...repeat(1, sizes.length)]), "i64");
  return g.add(g.mul(planes, g.dimension(dims.product(spatial), "i64")), g.cast(within, "i64"));
}

const maxPool = operator(1, { ...poolAttributes, storage_order: 0 }, (g, [x], own, node) => {
  const pooling = poolingOf(g, x, own);
  const { sizes, strides, dilations, before, after } = pooling;
  const maxima = isUsual(pooling)
    ? g.op({ kind: "maxPool", sizes, strides, dilations, before, after }, [x])
    : g.max(patchesOf(g, x, sizes, pooling, extremes(x.shape.dtype)[0]), windowAxes(pooling));
  return node.wants(1) ? [maxima, placesOfMaxima(g, x, maxima, pooling, own.storage_order !== 0)] : maxima;
});

const averagePool = widening(1, { ...poolAttributes, count_include_pad: 0 }, (g, [x], own) => {
  const pooling = poolingOf(g, x, own);
  const { sizes, strides, dilations, before, after, overhang } = pooling;
  const isPadded = [...before, ...after].some((width) => width > 0);
  const countPadding = own.count_include_pad !== 0 || !isPadded;
  if (isUsual(pooling) && (!countPadding || overhang.every((width) => width === 0))) {
    return g.op({ kind: "avgPool", sizes, strides, dilations, before, after, countPadding }, [x]);
  }
  // The overhang never counts toward the mean, even where the padding does.
  const pads = after.map((width, n) => width - overhang[n]!);
  const ones = g.full([1, 1, ...x.dims.slice(2)], 1, x.shape.dtype);
  const counted = padSpatial(g, ones, before, pads, Number(countPadding));
  const counts = patchesOf(g, counted, sizes, { ...pooling, before: repeat(0, sizes.length), after: overhang }, 0);
  return g.div(g.sum(patchesOf(g, x, sizes, pooling, 0), windowAxes(pooling)), g.sum(counts, windowAxes(pooling)));
});

/** The p-norm over some axes. */
export function pNorm(g: Importer, x: Term, p: number, axes: readonly number[], keepDims: boolean): Term {
  if (p === 2) return g.norm(x, axes, keepDims);
  if (p === 1) return g.sum(g.abs(x), axes, keepDims);
  return g.pow(g.sum(g.pow(g.abs(x), g.like(x, p)), axes, keepDims), g.like(x, 1 / p));
}

const unpoolAttributes = { kernel_shape: a.required(a.numbers), pads: a.numbers, strides: a.numbers };

const maxUnpool = operator(2, unpoolAttributes, (g, [x, indices, wanted], own) => {
  const kernel = own.kernel_shape;
  requireRank(x, [kernel.length + 2], "the input");
  const { strides, before, after } = explicitSliding(kernel.length, own);
  const spatial = kernel.map((size, n) =>
    dims.add(dims.mul(dims.sub(x.dims[n + 2]!, 1), strides[n]!), size - before[n]! - after[n]!),
  );
  const sizes: Dim[] = [...x.dims.slice(0, 2), ...spatial];
  const zeros = g.full([dims.product(sizes)], 0, x.shape.dtype);
  const y = g.reshape(g.scatterElements(zeros, g.flatten(indices), g.flatten(x)), sizes);
  if (!wanted) return y;
  const margins = requireLength(g.sizes(wanted), x.rank, "output_shape").map((size, axis) =>
    dims.sub(size, sizes[axis]!),
  );
  return padSpatial(g, y, repeat(0, kernel.length), margins.slice(2), 0);
});

export const poolingOperators: Operators = {
  MaxPool: maxPool,
  AveragePool: averagePool,
  LpPool: widening(1, { ...poolAttributes, p: 2 }, (g, [x], own) => {
    const pooling = poolingOf(g, x, own);
    return pNorm(g, patchesOf(g, x, pooling.sizes, pooling, 0), own.p, windowAxes(pooling), false);
  }),
  GlobalMaxPool: operator(1, {}, (g, [x]) => g.max(x, spatialAxes(x), true)),
  GlobalAveragePool: operator(1, {}, (g, [x]) => g.mean(x, spatialAxes(x), true)),
  GlobalLpPool: widening(1, { p: 2 }, (g, [x], { p }) => pNorm(g, x, p, spatialAxes(x), true)),
  MaxUnpool: maxUnpool,
};
