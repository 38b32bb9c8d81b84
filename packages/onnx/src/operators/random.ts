import { type Dim, type DType, shape } from "@rlx/ir";
import type { Importer } from "../import/importer.ts";
import type { Importing } from "../import/steps.ts";
import type { Term } from "../import/term.ts";
import * as a from "./attributes.ts";
import { requireRank } from "./axes.ts";
import { noted, type Operator, type Operators, operator, widen } from "./operator.ts";

const OWN_STREAM = "RLX's own random stream";

/** A node with a seed draws the same in every run. One without gets a new seed from the host each time. */
function* seedOf(g: Importer, seed: number | undefined): Importing<Term> {
  if (seed !== undefined) return g.constant(new BigInt64Array(Float64Array.of(seed).buffer)[0]!);
  const [fresh] = yield* g.onHost([], [shape([], "i64")], () => [
    { dtype: "i64", shape: [], storage: crypto.getRandomValues(new BigInt64Array(1)) },
  ]);
  return fresh!;
}

const common = { dtype: a.dtype, seed: a.number };

type Draw<S extends a.Specs> = (g: Importer, seed: Term, sizes: readonly Dim[], own: a.Values<S>) => Term;

/** The operator that is told its shape, and the one that takes it from an input. */
function pair<S extends Record<string, number>>(name: string, defaults: S, draw: Draw<S>): Operators {
  function* build(g: Importer, sizes: readonly Dim[], fallback: DType, own: a.Values<typeof common>): Importing<Term> {
    return g.cast(draw(g, yield* seedOf(g, own.seed), sizes, own as a.Values<S>), own.dtype ?? fallback);
  }
  const specs: typeof common = { ...defaults, ...common };
  const told = operator(0, { ...specs, shape: a.required(a.numbers) }, (g, _, own) => build(g, own.shape, "f32", own));
  const like = operator(1, specs, (g, [x], own) => build(g, x.dims, x.shape.dtype, own));
  return { [name]: noted(OWN_STREAM, told), [`${name}Like`]: noted(OWN_STREAM, like) };
}

const bernoulli: Operator = operator(1, common, function* (g, [x], { dtype = x.shape.dtype, seed }) {
  const chances = widen(g, x);
  return g.cast(g.lt(g.cast(g.rand(yield* seedOf(g, seed), x.dims), chances.shape.dtype), chances), dtype);
});

const multinomial = operator(
  1,
  { ...common, sample_size: 1 },
  function* (g, [logits], { dtype = "i32", seed, sample_size }) {
    requireRank(logits, [2], "the input");
    const repeated = g.expand(g.unsqueeze(logits, 1), logits.dims.toSpliced(1, 0, sample_size));
    return g.cast(g.categorical(repeated, yield* seedOf(g, seed)), dtype);
  },
);

const dropout = operator(
  1,
  { ratio: a.ignored, seed: a.number },
  function* (g, [x, ratio, isTraining], { seed }, { opset }) {
    if (!isTraining || !g.number(isTraining)) return [x, g.full(x.dims, 1, opset < 10 ? x.shape.dtype : "bool")];
    const chance = ratio ? g.cast(g.reshape(ratio, []), "f32") : g.constant(0.5);
    const mask = g.le(chance, g.rand(yield* seedOf(g, seed), x.dims));
    const kept = g.div(widen(g, x), g.cast(g.sub(g.constant(1), chance), widen(g, x).shape.dtype));
    return [g.where(mask, g.cast(kept, x.shape.dtype), g.like(x, 0)), mask];
  },
);

export const randomOperators: Operators = {
  ...pair("RandomUniform", { low: 0, high: 1 }, (g, seed, sizes, { low, high }) => g.randRange(seed, sizes, low, high)),
  ...pair("RandomNormal", { mean: 0, scale: 1 }, (g, seed, sizes, { mean, scale }) =>
    g.randnStd(seed, sizes, mean, scale),
  ),
  Bernoulli: noted(OWN_STREAM, bernoulli),
  Multinomial: noted(OWN_STREAM, multinomial),
  Dropout: noted(`In training, ${OWN_STREAM}`, dropout),
};
