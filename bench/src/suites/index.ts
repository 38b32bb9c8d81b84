import type { Case } from "../case.ts";
import type { Pace } from "../harness/race.ts";
import { blockCases } from "./block.ts";
import { dtypeCases } from "./dtypes.ts";
import { elementwiseCases } from "./elementwise.ts";
import { headlineCases } from "./headline.ts";
import { imageCases } from "./images.ts";
import { indexingCases } from "./indexing.ts";
import { layoutCases } from "./layout.ts";
import { productCases } from "./products.ts";
import { reductionCases } from "./reductions.ts";

interface Suite {
  readonly pace: Pace;
  cases(seed: number): Case[];
}

const OP_FAMILIES = [
  elementwiseCases,
  reductionCases,
  productCases,
  layoutCases,
  indexingCases,
  imageCases,
  dtypeCases,
];

/** The sides of a small and a large matrix: 16 KB, where overheads show, and 4 MB. */
const SIDES = [64, 1024];

export const SUITES = {
  headline: { pace: { rounds: 5, milliseconds: 200 }, cases: headlineCases },
  ops: {
    pace: { rounds: 3, milliseconds: 30 },
    cases: () => OP_FAMILIES.flatMap((casesAt) => SIDES.flatMap((side) => casesAt(side))),
  },
  block: { pace: { rounds: 5, milliseconds: 150 }, cases: blockCases },
} satisfies Record<string, Suite>;

export type SuiteName = keyof typeof SUITES;

/** A family's cases come together, in the order that they were defined. */
export function casesOf(suite: SuiteName, seed: number): Case[] {
  const cases = SUITES[suite].cases(seed);
  const families = [...new Set(cases.map(({ family }) => family))];
  return cases.sort((a, b) => families.indexOf(a.family) - families.indexOf(b.family));
}
