import { isElementwise } from "@rlx/ir";
import type { Lowered } from "../simplify/lowered.ts";

/**
 * Fusion computes a value as late as it can. That is a loss for one like the slope of an activation, which a backward
 * pass works out from several values of the forward pass: each of them has to be stored, where the slope alone would do.
 */

export interface Siblings {
  /** In an order that has each sibling just before the value that it is to be computed with. */
  readonly values: readonly Lowered[];
  /** For each sibling, an operand of that value. */
  readonly hosts: ReadonlyMap<Lowered, Lowered>;
}

/** Keeps the search linear on long chains. */
const LARGEST_FAMILY = 64;

const operandsOf = ({ inputs }: Lowered): Lowered[] => inputs.filter(({ op }) => op.kind !== "literal");

/** The values that are elementwise functions of one value alone, by that value, which comes first. */
function familiesOf(values: readonly Lowered[]): Map<Lowered, Lowered[]> {
  const families = new Map<Lowered, Lowered[]>();
  for (const value of values) {
    const [family, ...others] = operandsOf(value).map((operand) => families.get(operand)!);
    const joins = family && isElementwise(value.op) && others.every((other) => other === family);
    families.set(value, joins ? family : []);
    families.get(value)!.push(value);
  }
  return families;
}

/** A member of a family, and the members that it needs. */
function coneOf(member: Lowered, family: readonly Lowered[]): Set<Lowered> {
  const cone = new Set([member]);
  for (const value of cone) if (value !== family[0]) for (const operand of operandsOf(value)) cone.add(operand);
  return cone;
}

export function findSiblings(values: readonly Lowered[], outputs: readonly Lowered[]): Siblings {
  const families = familiesOf(values);
  const escaping = new Set(outputs);
  for (const value of values) {
    for (const operand of value.inputs) if (families.get(operand) !== families.get(value)) escaping.add(operand);
  }
  const hosts = new Map<Lowered, Lowered>();
  const moved = new Map<Lowered, Lowered[]>();
  for (const family of new Set(families.values())) {
    if (family.length > LARGEST_FAMILY || family[0]!.inputs.length === 0) continue;
    const [first, sibling, ...more] = family.filter((member) => escaping.has(member));
    if (!first || !sibling || more.length > 0) continue;
    const [early, late] = [coneOf(first, family), coneOf(sibling, family)];
    const own = family.filter((member) => late.has(member) && !early.has(member));
    const stored = new Set(own.flatMap(operandsOf).filter((operand) => early.has(operand)));
    if (stored.size < 2 || late.has(first)) continue;
    hosts.set(sibling, operandsOf(first)[0]!);
    moved.set(first, own);
  }
  if (hosts.size === 0) return { values, hosts };
  const literals = values.filter(({ op }) => op.kind === "literal");
  return {
    values: [...new Set([...literals, ...values.flatMap((value) => [...(moved.get(value) ?? []), value])])],
    hosts,
  };
}
