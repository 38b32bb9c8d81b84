import { type Dim, dims } from "@rlx/ir";
import type { Importer } from "../import/importer.ts";
import type { Term } from "../import/term.ts";
import { scaled } from "./activations.ts";
import * as a from "./attributes.ts";
import { along, requireLength, requireRank } from "./axes.ts";
import { plus } from "./elementwise.ts";
import { type Operators, operator, widen, widening } from "./operator.ts";
import { corners, linearTaps } from "./sampling.ts";

/** A column of the regions, as `[regions, 1, 1]`. */
const column = (g: Importer, regions: Term, n: number): Term => along(g, g.select(regions, 1, n), 0, 3);

/** 0, 1, ... along one axis of three. */
const counting = (g: Importer, like: Term, size: Dim, axis: number): Term =>
  along(g, g.cast(g.iota(size), like.shape.dtype), axis, 3);

const alignAttributes = {
  coordinate_transformation_mode: a.oneOf("half_pixel", "output_half_pixel"),
  mode: a.oneOf("avg", "max"),
  output_height: 1,
  output_width: 1,
  sampling_ratio: 0,
  spatial_scale: 1,
};

/** How the regions are sampled along one spatial axis. */
interface Side {
  readonly bins: number;
  readonly start: Term;
  readonly bin: Term;
  /** How many samples each region takes in a bin. */
  readonly samples: Term;
}

function sidesOf(g: Importer, regions: Term, own: a.Values<typeof alignAttributes>, opset: number): Side[] {
  const isCentred = opset >= 16 && own.coordinate_transformation_mode === "half_pixel";
  return [own.output_height, own.output_width].map((bins, n) => {
    const [start, end] = [1 - n, 3 - n].map((place) =>
      plus(g, scaled(g, column(g, regions, place), own.spatial_scale), isCentred ? -0.5 : 0),
    ) as [Term, Term];
    const extent = isCentred ? g.sub(end, start) : g.maximum(g.sub(end, start), g.like(regions, 1));
    const bin = g.div(extent, g.like(regions, bins));
    return { bins, start, bin, samples: own.sampling_ratio > 0 ? g.like(regions, own.sampling_ratio) : g.ceil(bin) };
  });
}

function align(
  g: Importer,
  x: Term,
  images: Term,
  sides: readonly Side[],
  most: readonly Dim[],
  own: a.Values<typeof alignAttributes>,
): Term {
  const count = sides[0]!.start.dims[0]!;
  const axes = sides.map(({ bins, start, bin, samples }, n) => {
    const steps = counting(g, x, most[n]!, 2);
    const within = g.div(g.mul(plus(g, steps, 0.5), bin), g.maximum(samples, g.like(x, 1)));
    const place = g.add(g.add(start, g.mul(counting(g, x, bins, 1), bin)), within);
    const size = g.dimension(x.dims[n + 2]!, x.shape.dtype);
    const laidOut = (term: Term): Term =>
      g.reshape(g.expand(term, place.dims), [count, 1, 1, 1].with(n + 2, dims.mul(bins, most[n]!)));
    const isUsed = g.lt(steps, samples);
    const counts = g.and(isUsed, g.and(g.le(g.like(x, -1), place), g.le(place, size)));
    const taps = linearTaps(g, g.clamp(place, 0, plus(g, size, -1))).map(({ index, weight }) => ({
      index: laidOut(index),
      weight: laidOut(g.where(counts, weight, g.like(x, 0))),
    }));
    return { taps, isUsed: laidOut(isUsed) };
  });
  const image = g.bounded(
    along(g, g.conform(images, [count]), 0, 4),
    0,
    dims.sub(x.dims[0]!, 1),
    "RoiAlign: batch index",
  );
  const weighted = corners(
    g,
    x,
    [0, 2, 3],
    [[{ index: image, weight: g.like(x, 1) }], ...axes.map(({ taps }) => taps)],
  );
  const byBin = (term: Term): Term =>
    g.reshape(term, [count, x.dims[1]!, own.output_height, most[0]!, own.output_width, most[1]!]);
  const sampleCount = g.mul(g.relu(sides[0]!.samples), g.relu(sides[1]!.samples));
  const perRegion = g.reshape(sampleCount, [dims.product(sampleCount.dims), 1, 1, 1]);
  if (own.mode === "avg") {
    const sums = g.sum(byBin(weighted.reduce((left, right) => g.add(left, right))), [3, 5]);
    return g.div(sums, g.maximum(perRegion, g.like(x, 1)));
  }
  const greatest = weighted.reduce((left, right) => g.maximum(left, right));
  const used = g.where(g.and(axes[0]!.isUsed, axes[1]!.isUsed), greatest, g.like(x, -Infinity));
  return g.where(g.eq(perRegion, g.like(x, 0)), g.like(x, 0), g.max(byBin(used), [3, 5]));
}

const roiAlign = operator(3, alignAttributes, function* (g, [x, regions, images], own, { opset }) {
  requireRank(x, [4], "X");
  requireRank(regions, [2], "rois");
  const sides = sidesOf(g, widen(g, regions), own, opset);
  // Every region gets as many samples as the one that needs most, and those that it does not need are masked.
  const most: Dim[] = [];
  for (const { samples } of sides) {
    const counts = g.pad(g.reshape(samples, [dims.product(samples.dims)]), [[0, 1]], 1);
    most.push(own.sampling_ratio > 0 ? own.sampling_ratio : yield* g.measure(g.cast(g.max(counts), "i32")));
  }

  return yield* g.patiently(() => g.cast(align(g, widen(g, x), images, sides, most, own), x.shape.dtype));
});

const maxRoiPool = widening(2, { pooled_shape: a.required(a.numbers), spatial_scale: 1 }, (g, [x, regions], own) => {
  requireRank(x, [4], "X");
  requireRank(regions, [2], "rois");
  const [rows, columns] = requireLength(own.pooled_shape, 2, "pooled_shape").map((bins, n) => {
    const [start, end] = [2 - n, 4 - n].map((place) => {
      const exact = scaled(g, column(g, regions, place), own.spatial_scale);
      return g.mul(g.sign(exact), g.floor(plus(g, g.abs(exact), 0.5)));
    }) as [Term, Term];
    const bin = g.div(g.maximum(plus(g, g.sub(end, start), 1), g.like(x, 1)), g.like(x, bins));
    const [index, places] = [counting(g, x, bins, 1), g.sub(counting(g, x, x.dims[n + 2]!, 2), start)];
    return g.and(g.le(g.floor(g.mul(index, bin)), places), g.lt(places, g.ceil(g.mul(plus(g, index, 1), bin))));
  }) as [Term, Term];
  // Takes the greatest of each bin along the last axis, and moves the bins in front of the other spatial axis.
  const pooled = (planes: Term, isInBin: Term): Term =>
    g.max(g.where(g.unsqueeze(isInBin, [1, 3]), g.unsqueeze(planes, 2), g.like(x, -Infinity)), 4);
  const maxima = pooled(pooled(g.gather(x, g.cast(g.select(regions, 1, 0), "i32")), columns), rows);
  const isFilled = g.and(g.unsqueeze(g.any(rows, 2), [1, 3]), g.unsqueeze(g.any(columns, 2), [1, 2]));
  return g.where(isFilled, maxima, g.like(x, 0));
});

export const regionOperators: Operators = { RoiAlign: roiAlign, MaxRoiPool: maxRoiPool };
