import type { Random } from "../random.ts";

const SMALL = [1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 8, 9];
/** Around the widths of vectors and of register tiles, and with many factors for reshapes to split. */
const AROUND_LANES = [10, 12, 13, 15, 16, 16, 17, 18, 20, 24, 25, 30, 31, 32, 32, 33, 36, 47, 48, 63, 64, 64, 65];
const MEDIUM = [72, 96, 100, 119, 120, 121, 127, 128, 129, 192, 241, 255, 256, 257, 300];
/** Long enough to be blocked, split or shared between threads. */
const LARGE = [300, 511, 513, 600, 1024, 1030, 1537, 2100, 4096, 4099, 16_385, 33_000, 65_536, 70_000, 140_001];

/** How large a graph's tensors are. The reference is slow, so the larger they are, the fewer steps it has. */
export interface Scale {
  readonly mostElements: number;
  readonly mostSteps: number;
  readonly sizes: readonly (readonly [weight: number, sizes: readonly number[]])[];
}

const scale = (mostElements: number, mostSteps: number, weights: readonly number[]): Scale => ({
  mostElements,
  mostSteps,
  sizes: [SMALL, AROUND_LANES, MEDIUM, LARGE].map((sizes, i) => [weights[i]!, sizes]),
});

export function drawScale(random: Random): Scale {
  return random.weighted([
    [40, scale(400, 16, [10, 1, 0, 0])],
    [46, scale(2500, 9, [5, 5, 0.3, 0])],
    [12, scale(20_000, 4, [3, 4, 3, 0.5])],
    [2, scale(300_000, 2, [2, 2, 2, 4])],
  ]);
}

/** A size from 1 to `most`. */
export function drawSize(random: Random, { sizes }: Scale, most: number): number {
  const fitting = sizes.map(([weight, own]) => [weight, own.filter((size) => size <= Math.max(most, 1))] as const);
  return random.oneOf(random.weighted(fitting.filter(([, own]) => own.length > 0)));
}
