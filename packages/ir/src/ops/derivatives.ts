import type { Builder } from "../builder/builder.ts";
import type { Dim } from "../types/dims.ts";
import type { Shape } from "../types/shape.ts";
import type { Operand } from "./definition.ts";
import type { DerivativeRule, Tangent } from "./transform-rules.ts";

// The parts that derivative rules are made of.

export function zeros<V extends Operand>(g: Builder<V>, { dims, dtype }: Pick<Shape, "dims" | "dtype">): V {
  return g.full(dims, 0, dtype);
}

/** The sum of those terms that are there. */
export function sumOf(g: Builder<Operand>, terms: readonly Tangent[]): Tangent {
  return terms.reduce((total, term) => (total && term ? g.add(total, term) : (total ?? term)), undefined);
}

/** `x` where the condition holds, and zero elsewhere. Unlike a product, it also stops infinities and NaN. */
export function only(g: Builder<Operand>, condition: Operand, x: Operand): Operand {
  return g.where(condition, x, g.like(x, 0));
}

/** Zero where the condition holds, and `x` elsewhere. */
export function unless(g: Builder<Operand>, condition: Operand, x: Operand): Operand {
  return g.where(condition, g.like(x, 0), x);
}

/** Where `x` is the maximum or minimum that it took part in. A NaN always is. */
export function isExtreme(g: Builder<Operand>, x: Operand, extreme: Operand): Operand {
  return g.or(g.eq(x, extreme), g.isNaN(x));
}

export function padAxis(g: Builder<Operand>, x: Operand, axis: number, before: Dim, after: Dim, fill = 0): Operand {
  if (before === 0 && after === 0) return x;
  return g.pad(
    x,
    x.shape.dims.map((_, n) => (n === axis ? [before, after] : [0, 0])),
    fill,
  );
}

/** The derivative of an elementwise function `y = f(x)`, from its slope. */
export function slope(build: (g: Builder<Operand>, x: Operand, y: Operand) => Operand): DerivativeRule {
  return (g, { inputs: [x], tangents: [t], outputs: [y] }) => g.mul(t!, build(g, x, y));
}

/** What the tangent `t` of one operand adds to that of `y = f(a, b)`. */
type Partial = (g: Builder<Operand>, t: Operand, at: { a: Operand; b: Operand; y: Operand }) => Operand;

/** The derivative of an op with a term for each operand. */
export function partials(...terms: readonly Partial[]): DerivativeRule {
  return (g, { inputs: [a, b], tangents, outputs: [y] }) =>
    sumOf(
      g,
      tangents.map((t, n) => t && terms[n]!(g, t, { a, b, y })),
    );
}
