import type { Label } from "./spec.ts";

/** An operand's number, or the product of two smaller contractions, which keeps only `labels`. */
export type Contraction =
  number | { readonly left: Contraction; readonly right: Contraction; readonly labels: readonly Label[] };

/** The exact search looks at 3^n splits. */
const MAX_OPERANDS_FOR_EXACT_SEARCH = 8;

interface Candidate {
  readonly contraction: Contraction;
  readonly labels: readonly Label[];
  /** How many of the contraction's operands have each label. */
  readonly uses: ReadonlyMap<Label, number>;
  /** Multiplications, in all. */
  readonly cost: number;
}

/** The order of pairwise products with the fewest multiplications, or a greedy one for many operands. */
export function contractionOrder(
  operands: readonly (readonly Label[])[],
  output: readonly Label[],
  sizeOf: (label: Label) => number,
): Contraction {
  const allUses = countLabels([...operands.flat(), ...output]);
  const volume = (labels: readonly Label[]): number => labels.reduce((total, label) => total * sizeOf(label), 1);
  const join = (left: Candidate, right: Candidate): Candidate => {
    const involved = [...new Set([...left.labels, ...right.labels])];
    const uses = new Map(involved.map((label) => [label, (left.uses.get(label) ?? 0) + (right.uses.get(label) ?? 0)]));
    const labels = involved.filter((label) => uses.get(label) !== allUses.get(label));
    const contraction = { left: left.contraction, right: right.contraction, labels };
    return { contraction, labels, uses, cost: left.cost + right.cost + volume(involved) };
  };

  const leaves = operands.map((labels, i) => ({ contraction: i, labels, uses: countLabels(labels), cost: 0 }));
  if (leaves.length <= MAX_OPERANDS_FOR_EXACT_SEARCH) return searchExactly(leaves, join).contraction;
  return searchGreedily(leaves, join, volume).contraction;
}

type Join = (left: Candidate, right: Candidate) => Candidate;

/** Finds the best order for every subset of the operands, each a bit mask, from those of its parts. */
function searchExactly(leaves: readonly Candidate[], join: Join): Candidate {
  const best: Candidate[] = [];
  for (const [i, leaf] of leaves.entries()) best[1 << i] = leaf;
  const everything = (1 << leaves.length) - 1;
  for (let subset = 1; subset <= everything; subset++) {
    for (let right = (subset - 1) & subset; right > (subset ^ right); right = (right - 1) & subset) {
      const candidate = join(best[subset ^ right]!, best[right]!);
      if (!best[subset] || candidate.cost < best[subset]!.cost) best[subset] = candidate;
    }
  }
  return best[everything]!;
}

/** Takes the smallest operand again and again, and joins it with the partner that leaves the least behind. */
function searchGreedily(
  leaves: readonly Candidate[],
  join: Join,
  volume: (labels: readonly Label[]) => number,
): Candidate {
  const remaining = [...leaves];
  const takeLeast = (measure: (candidate: Candidate) => number): Candidate => {
    const measures = remaining.map(measure);
    return remaining.splice(Math.max(0, measures.indexOf(Math.min(...measures))), 1)[0]!;
  };
  while (remaining.length > 1) {
    const smallest = takeLeast(({ labels }) => volume(labels));
    const partner = takeLeast((other) => volume(join(smallest, other).labels) / Math.max(1, volume(other.labels)));
    remaining.push(join(smallest, partner));
  }
  return remaining[0]!;
}

function countLabels(labels: readonly Label[]): Map<Label, number> {
  const counts = new Map<Label, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  return counts;
}
