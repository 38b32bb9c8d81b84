import { type DType, dims, extremes, isFloat } from "@rlx/ir";
import type { Importer } from "../import/importer.ts";
import type { Term } from "../import/term.ts";
import * as a from "./attributes.ts";
import { along, axisOf } from "./axes.ts";
import { conv, convAttributes } from "./convolution.ts";
import { type Operators, operator, widen } from "./operator.ts";

/** A scale or a zero point, shaped to broadcast against `x`: one for all, one for each index of an axis, or one for each block. */
export function spread(g: Importer, parameter: Term, x: Term, axis: number, blockSize = 0): Term {
  if (!parameter) return parameter;
  if (parameter.shape.numElements === 1) return g.reshape(parameter, []);
  const place = axisOf(axis, x.rank);
  if (blockSize === 0) return along(g, parameter, place, x.rank);
  const blocks = g.expand(g.unsqueeze(parameter, place + 1), parameter.dims.toSpliced(place + 1, 0, blockSize));
  return g.narrow(g.flatten(blocks, place, place + 1), place, 0, x.dims[place]!);
}

/** The i32 distance from the zero point. */
export function centred(g: Importer, x: Term, zero: Term | undefined): Term {
  return zero ? g.sub(g.cast(x, "i32"), g.cast(zero, "i32")) : g.cast(x, "i32");
}

export function dequantize(g: Importer, x: Term, scale: Term, zero: Term | undefined): Term {
  return g.mul(g.cast(centred(g, x, zero), "f32"), g.cast(scale, "f32"));
}

/** Rounds a number of steps, moves it by the zero point and saturates. */
export function saturate(
  g: Importer,
  steps: Term,
  zero: Term | undefined,
  dtype: DType = zero?.shape.dtype ?? "u8",
): Term {
  const rounded = g.round(widen(g, steps));
  return g.cast(g.clamp(zero ? g.add(rounded, g.cast(zero, rounded.shape.dtype)) : rounded, ...extremes(dtype)), dtype);
}

/** The u8 values, the scale and the zero point that cover the range of `x`, and 0. */
export function quantizeDynamically(g: Importer, x: Term): [Term, Term, Term] {
  const zero = g.like(x, 0);
  const isEmpty = !g.symbols.atMost(1, dims.product(x.dims));
  const [low, high] = isEmpty ? [zero, zero] : [g.minimum(g.min(x), zero), g.maximum(g.max(x), zero)];
  const scale = g.where(g.eq(low, high), g.like(x, 1), g.div(g.sub(high, low), g.like(x, 255)));
  const zeroPoint = saturate(g, g.div(g.neg(low), scale), undefined);
  return [saturate(g, g.div(x, scale), zeroPoint), scale, zeroPoint];
}

/** A vector is for each row of the left factor of a matmul. */
const perRow = (g: Importer, parameter: Term): Term =>
  parameter?.rank === 1 ? g.reshape(parameter, parameter.dims[0] === 1 ? [] : [-1, 1]) : parameter;

export function integerProduct(g: Importer, x: Term, y: Term, xZero: Term, yZero: Term): Term {
  return g.matmul(centred(g, x, perRow(g, xZero)), centred(g, y, yZero));
}

function integerConv(
  g: Importer,
  [x, w, xZero, wZero, bias]: readonly Term[],
  own: a.Values<typeof convAttributes>,
): Term {
  return conv(g, centred(g, x!, spread(g, xZero!, x!, 1)), centred(g, w!, spread(g, wZero!, w!, 0)), bias, own);
}

/** Takes sums of products to the output's scale. */
export function requantize(g: Importer, sums: Term, scales: readonly [Term, Term, Term], zero: Term): Term {
  const factor = g.div(g.mul(scales[0], scales[1]), scales[2]);
  return saturate(g, g.mul(g.cast(sums, "f32"), widen(g, factor)), zero);
}

const layout = { axis: 1, block_size: 0, output_dtype: a.dtype };

export const quantizeLinear = operator(
  2,
  { ...layout, precision: a.dtype, saturate: a.ignored },
  (g, [x, scale, zero], own) => {
    const precision = own.precision ?? (isFloat(scale.shape.dtype) ? scale.shape.dtype : "f32");
    const [divisor, offset] = [scale, zero].map((parameter) => spread(g, parameter, x, own.axis, own.block_size));
    return saturate(g, g.div(g.cast(x, precision), g.cast(divisor!, precision)), offset, own.output_dtype);
  },
);

export const dequantizeLinear = operator(2, layout, (g, [x, scale, zero], own) => {
  const [factor, offset] = [scale, zero].map((parameter) => spread(g, parameter, x, own.axis, own.block_size));
  return g.cast(dequantize(g, x, factor!, offset), own.output_dtype ?? scale.shape.dtype);
});

export const quantizationOperators: Operators = {
  QuantizeLinear: quantizeLinear,
  DequantizeLinear: dequantizeLinear,
  DynamicQuantizeLinear: operator(1, {}, (g, [x]) => quantizeDynamically(g, x)),
  MatMulInteger: operator(2, {}, (g, [x, y, xZero, yZero]) => integerProduct(g, x, y, xZero, yZero)),
  ConvInteger: operator(2, convAttributes, (g, inputs, own) => integerConv(g, inputs.slice(0, 4), own)),
  QLinearMatMul: operator(8, {}, (g, [x, xScale, xZero, y, yScale, yZero, scale, zero]) =>
    requantize(
      g,
      integerProduct(g, x, y, xZero, yZero),
      [perRow(g, xScale), yScale, perRow(g, scale)],
      perRow(g, zero),
    ),
  ),
  QLinearConv: operator(8, convAttributes, (g, [x, xScale, xZero, w, wScale, wZero, scale, zero, bias], own) => {
    const sums = integerConv(g, [x, w, xZero, wZero, bias], own);
    const perChannel = (parameter: Term): Term => spread(g, parameter, sums, 1);
    return requantize(g, sums, [perChannel(xScale), perChannel(wScale), perChannel(scale)], perChannel(zero));
  }),
};
