import type { Builder } from "../builder/builder.ts";
import { broadcastPair, type Domain, requireDomain } from "../ops/checks.ts";
import type { Composite, NoAttributes, Operand } from "../ops/definition.ts";

// Makers of records for elementwise composites that have no attributes.

export function unary(accepts: Domain, build: (g: Builder<Operand>, x: Operand) => Operand): Composite<NoAttributes> {
  return {
    attributes: {},
    arity: 1,
    widensHalves: true,
    infer: ([x]) => requireDomain(x, accepts),
    decompose: (g, [x]) => build(g, x),
  };
}

export function binary(
  accepts: Domain,
  build: (g: Builder<Operand>, a: Operand, b: Operand) => Operand,
): Composite<NoAttributes> {
  return {
    attributes: {},
    arity: 2,
    widensHalves: true,
    infer: ([a, b]) => broadcastPair(a, b, accepts),
    decompose: (g, [a, b]) => build(g, a, b),
  };
}
