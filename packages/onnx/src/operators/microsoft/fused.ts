import { describe, FormatError } from "@rlx/ir";
import { unsupported } from "../../errors.ts";
import type { Importer } from "../../import/importer.ts";
import type { Term } from "../../import/term.ts";
import { activation, scaled, swish } from "../activations.ts";
import * as a from "../attributes.ts";
import { moveAxis, requireRank } from "../axes.ts";
import { conv, convAttributes } from "../convolution.ts";
import { groupNorm, inverseDeviation } from "../normalization.ts";
import { type Operator, type Operators, operator, widen, widening } from "../operator.ts";
import { gemm, gemmAttributes } from "../products.ts";

const plusAny = (g: Importer, x: Term, y: Term | undefined): Term => (y ? g.add(x, y) : x);

const activationName: a.Reader<string | undefined> = (...args) => {
  const name = a.text(...args);
  return !name || name === "Clip" || activation(name) ? name : unsupported(`the activation ${describe(name)}`);
};

function activated(g: Importer, x: Term, name: string | undefined, parameters: readonly (number | undefined)[]): Term {
  if (!name) return x;
  if (name === "Clip") return g.clamp(x, parameters[0], parameters[1]);
  const { defaults, apply } = activation(name)!;
  const [alpha = 0, beta = 0] = defaults.map((fallback, n) => parameters[n] ?? fallback);
  return apply(g, x, alpha, beta);
}

/** A norm of `input + skip + bias`. The outputs are the result, the mean, the inverse deviation and that sum. */
function skipNorm(isCentred: boolean): Operator {
  return operator(3, { epsilon: 1e-12 }, (g, [x, skip, gain, ...rest], { epsilon }) => {
    const [shift, bias] = isCentred ? rest : [undefined, rest[0]];
    const sum = plusAny(g, g.add(x, skip), bias);
    const wide = widen(g, sum);
    const spread = isCentred ? g.var(wide, -1, true) : g.mean(g.square(wide), -1, true);
    const y = isCentred ? g.layerNorm(sum, gain, shift, epsilon) : g.rmsNorm(sum, gain, epsilon);
    return [y, g.mean(wide, -1, true), inverseDeviation(g, spread, epsilon), sum];
  });
}

const embedNorm = operator(1, { epsilon: 1e-12, mask_index_type: a.ignored }, (g, inputs, { epsilon }) => {
  const [ids, segmentIds, words, positions, segments, gain, shift, mask, positionIds] = inputs;
  requireRank(ids, [2], "input_ids");
  if (!words || !positions) throw new FormatError("it lacks word_embedding or position_embedding");
  const placed = g.add(
    g.gather(words, ids),
    positionIds ? g.gather(positions, positionIds) : g.narrow(positions, 0, 0, ids.dims[1]!),
  );
  const sum = plusAny(g, placed, segments && segmentIds && g.gather(segments, segmentIds));
  const lengths = mask ? g.sum(g.cast(mask, "i32"), 1) : g.full([ids.dims[0]!], 0, "i32");
  return [g.layerNorm(sum, gain, shift, epsilon), lengths, sum];
});

const fusedMatMul = operator(
  2,
  { alpha: 1, transA: 0, transB: 0, transBatchA: 0, transBatchB: 0 },
  (g, [x, y], own) => {
    const arranged = (term: Term, movesBatch: number, swaps: number): Term => {
      const batched = movesBatch ? moveAxis(g, term, 0, term.rank - 2) : term;
      return swaps && term.rank > 1 ? g.swapAxes(batched, -1, -2) : batched;
    };
    return scaled(
      g,
      g.matmul(arranged(x, own.transBatchA, own.transA), arranged(y, own.transBatchB, own.transB)),
      own.alpha,
    );
  },
);

const fusedGemmAttributes = {
  ...gemmAttributes,
  activation: activationName,
  activation_alpha: a.number,
  activation_beta: a.number,
};
const fusedConvAttributes = { ...convAttributes, activation: activationName, activation_params: a.numbers };
const groupAttributes = { activation: a.oneOf(0, 1), channels_last: 1, epsilon: 1e-5, groups: a.required(a.number) };

export const fusedOperators: Operators = {
  Gelu: operator(1, {}, (g, [x]) => g.gelu(x)),
  BiasGelu: operator(2, {}, (g, [x, bias]) => g.gelu(g.add(x, bias))),
  FastGelu: operator(1, {}, (g, [x, bias]) => g.geluApprox(plusAny(g, x, bias))),
  QuickGelu: widening(1, { alpha: 1.702 }, (g, [x], { alpha }) => swish(g, x, alpha)),
  BiasAdd: operator(3, {}, (g, [x, bias, skip]) => g.add(g.add(x, bias), skip)),
  BiasSplitGelu: widening(2, {}, (g, [x, bias]) => {
    const [left, right] = g.chunk(g.add(x, bias), 2, -1);
    return g.mul(left!, g.gelu(right!));
  }),
  SkipLayerNormalization: skipNorm(true),
  SkipSimplifiedLayerNormalization: skipNorm(false),
  EmbedLayerNormalization: embedNorm,
  GroupNorm: widening(3, groupAttributes, (g, [x, gain, shift], own) => {
    const channels = own.channels_last ? x.rank - 1 : 1;
    const y = groupNorm(g, moveAxis(g, x, channels, 1), gain, shift, own.groups, own.epsilon);
    return moveAxis(g, own.activation ? g.silu(y) : y, 1, channels);
  }),
  FusedMatMul: fusedMatMul,
  FusedGemm: operator(2, fusedGemmAttributes, (g, [x, y, bias], own) =>
    activated(g, gemm(g, x, y, bias, own), own.activation, [own.activation_alpha, own.activation_beta]),
  ),
  FusedConv: operator(2, fusedConvAttributes, (g, [x, weight, bias, residual], own) =>
    activated(g, plusAny(g, conv(g, x, weight, bias, own), residual), own.activation, own.activation_params ?? []),
  ),
};
