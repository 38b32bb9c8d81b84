import { type Dim, dims, ShapeError } from "@rlx/ir";
import type { Importer } from "../import/importer.ts";
import type { Term } from "../import/term.ts";
import { range, repeat } from "../lists.ts";
import * as a from "./attributes.ts";
import { along, requireLength, requireRank } from "./axes.ts";
import { type Operators, operator, widening } from "./operator.ts";
import {
  explicitSliding,
  numbered,
  padSpatial,
  patchesOf,
  sharedPadding,
  slidingOf,
  spanOf,
  windowAttributes,
} from "./windows.ts";

export const convAttributes = { ...windowAttributes, group: 1 };

export const kernelOf = (g: Importer, weight: Term): number[] => weight.dims.slice(2).map(g.symbols.fixed);

/** `x`, with a number for its channels where the file has a symbol. */
const withChannels = (g: Importer, x: Term, channels: Dim): Term =>
  g.conform(x, [channels, ...repeat(undefined, x.rank - 2)]);

export function conv(
  g: Importer,
  x: Term,
  weight: Term,
  bias: Term | undefined,
  own: a.Values<typeof convAttributes>,
): Term {
  const sliding = slidingOf(g, x, kernelOf(g, weight), own);
  const input = withChannels(g, x, dims.mul(weight.dims[1] ?? 0, own.group));
  const op = { kind: "conv", ...sliding, groups: own.group, hasBias: bias !== undefined } as const;
  return g.op(op, bias ? [input, weight, bias] : [input, weight]);
}

const transposeAttributes = { ...convAttributes, output_padding: a.numbers, output_shape: a.numbers };

const convTranspose = operator(2, transposeAttributes, (g, [x, weight, bias], own) => {
  const kernel = kernelOf(g, weight);
  requireRank(x, [kernel.length + 2], "the input");
  const { strides, dilations, ...explicit } = explicitSliding(kernel.length, own);
  const extras = requireLength(own.output_padding ?? repeat(0, kernel.length), kernel.length, "output_padding");
  const wanted = own.output_shape?.slice(-kernel.length);
  const totals = kernel.map((size, n) => {
    const same = spanOf(size, dilations[n]!) + extras[n]! - strides[n]!;
    return wanted?.length ? same + strides[n]! * g.symbols.fixed(x.dims[n + 2]!) - wanted[n]! : same;
  });
  const isDerived = wanted?.length || own.auto_pad.startsWith("SAME");
  const before = isDerived
    ? sharedPadding(totals, own.auto_pad === "SAME_UPPER").before.map((width) => Math.max(width, 0))
    : explicit.before;
  // How far each axis reaches past the last window. The IR's op goes less than a stride, and zeros make up the rest.
  const beyond = extras.map((extra, n) => extra - (isDerived ? totals[n]! - before[n]! : explicit.after[n]!));
  const outputPadding = beyond.map((length, n) => Math.min(Math.max(length, 0), strides[n]! - 1));
  const zeros = beyond.map((length, n) => Math.max(length - outputPadding[n]!, 0));
  const after = beyond.map((length) => Math.max(-length, 0));

  const hasBias = bias !== undefined && zeros.every((length) => length === 0);
  const op = {
    kind: "convTranspose",
    strides,
    dilations,
    before,
    after,
    outputPadding,
    groups: own.group,
    hasBias,
  } as const;
  const input = withChannels(g, x, weight.dims[0]!);
  const y = padSpatial(
    g,
    g.op(op, hasBias ? [input, weight, bias] : [input, weight]),
    repeat(0, kernel.length),
    zeros,
    0,
  );
  return bias && !hasBias ? g.add(y, along(g, bias, 1, y.rank)) : y;
});

const col2Im = operator(
  3,
  { dilations: a.numbers, pads: a.numbers, strides: a.numbers },
  (g, [x, image, block], own) => {
    requireRank(x, [3], "the input");
    const kernel = g.numbers(block);
    const count = kernel.length;
    const sizes = requireLength(g.sizes(image), count, "image_shape");
    const sliding = explicitSliding(count, own);
    const padded = sizes.map((size, n) => dims.add(size, sliding.before[n]! + sliding.after[n]!));
    const none = repeat(0, count);
    const patches = patchesOf(g, numbered(g, [1, 1, ...padded]), kernel, { ...sliding, before: none, after: none }, 0);
    const places = g.reshape(
      g.transpose(patches, [0, 1, ...range(2 + count, 2 + 2 * count), ...range(2, 2 + count)]),
      [1, 1, -1],
    );

    const channels = dims.divideExactly(x.dims[1]!, dims.product(kernel));
    if (channels === undefined) throw new ShapeError(`axis 1 of the input does not split into blocks of [${kernel}]`);
    const leading = [x.dims[0]!, channels];
    const zeros = g.full([...leading, dims.product(padded)], 0, x.shape.dtype);
    const updates = g.reshape(x, [...leading, places.dims[2]!]);
    const sums = g.op({ kind: "scatterAlong", axes: [2], reduction: "add" }, [zeros, updates, places]);
    return g.slice(g.reshape(sums, [...leading, ...padded]), [0, 0, ...sliding.before], [...leading, ...sizes]);
  },
);

const causalAttributes = { activation: a.oneOf("none", "silu", "swish") };

const causalConv = widening(2, causalAttributes, (g, [x, weight, bias, past], { activation }) => {
  requireRank(x, [3], "the input");
  requireRank(weight, [3], "the weight");
  const memory = kernelOf(g, weight)[0]! - 1;
  const whole = past ? g.concat([past, x], 2) : padSpatial(g, x, [memory], [0], 0);
  const y = g.conv1d(whole, weight, { bias, groups: g.symbols.fixed(x.dims[1]!) });
  return [activation === "none" ? y : g.silu(y), g.narrow(whole, 2, x.dims[2]!, memory)];
});

export const convolutionOperators: Operators = {
  Conv: operator(2, convAttributes, (g, [x, weight, bias], own) => conv(g, x, weight, bias, own)),
  ConvTranspose: convTranspose,
  Col2Im: col2Im,
  CausalConvWithState: causalConv,
};
