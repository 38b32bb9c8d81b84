import type { Builder } from "../builder/builder.ts";
import { batchBroadcasting } from "../ops/batching.ts";
import { broadcastPair, type Domain, requireDomain } from "../ops/checks.ts";
import type { Composite, NoAttributes, Operand } from "../ops/definition.ts";
import type { DerivativeRule, NoRules, Rules } from "../ops/transform-rules.ts";

// Makers of records for elementwise composites that have no attributes.

function rulesFor(derivative: "zero" | DerivativeRule | undefined): NoRules | Rules<NoAttributes> {
  return derivative ? { derivative, batch: batchBroadcasting } : {};
}

export function unary(
  accepts: Domain,
  build: (g: Builder<Operand>, x: Operand) => Operand,
  derivative?: "zero" | DerivativeRule,
): Composite<NoAttributes> {
  return {
    attributes: {},
    arity: 1,
    widensHalves: true,
    infer: ([x]) => requireDomain(x, accepts),
    decompose: (g, [x]) => build(g, x),
    ...rulesFor(derivative),
  };
}

export function binary(
  accepts: Domain,
  build: (g: Builder<Operand>, a: Operand, b: Operand) => Operand,
  derivative?: "zero" | DerivativeRule,
): Composite<NoAttributes> {
  return {
    attributes: {},
    arity: 2,
    widensHalves: true,
    infer: ([a, b]) => broadcastPair(a, b, accepts),
    decompose: (g, [a, b]) => build(g, a, b),
    ...rulesFor(derivative),
  };
}
