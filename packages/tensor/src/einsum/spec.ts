import { ShapeError } from "@rlx/ir";

/** An axis's letter. The axes under an ellipsis are numbered from the right, so that they line up: "0", "1", ... */
export type Label = string;

export interface EinsumSpec {
  readonly operands: readonly (readonly Label[])[];
  readonly output: readonly Label[];
}

const TERM = /^([a-zA-Z]*)(?:\.\.\.([a-zA-Z]*))?$/;
const MAX_SPEC_LENGTH = 4096;

/** Gives every axis of every operand a label, and works out an implicit output. */
export function parseEinsum(spec: string, ranks: readonly number[]): EinsumSpec {
  if (typeof spec !== "string" || spec.length > MAX_SPEC_LENGTH) {
    throw new ShapeError(`einsum: the spec must be a string of at most ${MAX_SPEC_LENGTH} characters`);
  }
  const refuse = (problem: string): ShapeError => new ShapeError(`einsum: "${spec}" ${problem}`);
  const split = (term: string): { before: Label[]; hasEllipsis: boolean; after: Label[] } => {
    const match = TERM.exec(term);
    if (!match) throw refuse(`has the term "${term}", but a term is letters and at most one "..."`);
    return { before: [...match[1]!], hasEllipsis: match[2] !== undefined, after: [...(match[2] ?? "")] };
  };

  const [left = "", right, ...extra] = spec.replaceAll(/\s/g, "").split("->");
  if (extra.length > 0) throw refuse('has more than one "->"');
  const terms = left.split(",");
  if (terms.length !== ranks.length) throw refuse(`names ${terms.length} operands, but got ${ranks.length}`);

  let ellipsisRank = 0;
  const operands = terms.map((term, i) => {
    const { before, hasEllipsis, after } = split(term);
    const unnamed = ranks[i]! - before.length - after.length;
    if (unnamed < 0 || (unnamed > 0 && !hasEllipsis)) {
      throw refuse(`gives operand ${i} the axes "${term}", but its rank is ${ranks[i]}`);
    }
    ellipsisRank = Math.max(ellipsisRank, unnamed);
    return [...before, ...ellipsisLabels(unnamed), ...after];
  });

  const used = operands.flat();
  if (right === undefined) {
    const once = used.filter((label) => /\D/.test(label) && used.indexOf(label) === used.lastIndexOf(label));
    return { operands, output: [...ellipsisLabels(ellipsisRank), ...once.sort()] };
  }
  const { before, hasEllipsis, after } = split(right);
  const output = [...before, ...ellipsisLabels(hasEllipsis ? ellipsisRank : 0), ...after];
  for (const [i, label] of output.entries()) {
    if (!used.includes(label)) throw refuse(`has "${label}" in its output, but in no operand`);
    if (output.indexOf(label) !== i) throw refuse(`repeats "${label}" in its output`);
  }
  return { operands, output };
}

function ellipsisLabels(rank: number): Label[] {
  return Array.from({ length: rank }, (_, i) => String(rank - 1 - i));
}
