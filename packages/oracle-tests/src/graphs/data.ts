import { type DType, extremes, isFloat, isSigned, type Scalar, scalarFunction } from "@rlx/ir";
import type { Random } from "../random.ts";

/**
 * - `grid`: multiples of a quarter. Their sums and products are exact in any order, so one lost term in 70,000 shows.
 * - `smooth`: floats with full mantissas.
 * - `wild`: as `grid`, with NaN, infinities and the ends of each range among them.
 */
export type Flavour = "grid" | "smooth" | "wild";

const SPECIAL_FLOATS = [NaN, Infinity, -Infinity, -0, 0, 1e-40, 3e9, -3e9, 1e19, 65504, 255.5, -129];

/** The element of an integer dtype that a whole number wraps to. */
export const wrapping = (dtype: DType): ((value: number | bigint) => Scalar) => {
  const wrap = scalarFunction({ kind: "cast", dtype }, ["i64"]);
  return (value) => wrap(BigInt.asIntN(64, BigInt(value)));
};

/** Draws the elements of one tensor. */
export function elementSource(random: Random, dtype: DType, flavour: Flavour, count: number): () => Scalar {
  if (dtype === "bool") {
    const share = random.oneOf([0.5, 0.5, 0.9, 0.1]);
    return () => Number(random.chance(share));
  }
  // In a large tensor most rows should stay ordinary.
  const rarity = flavour === "wild" ? Math.min(0.15, 4 / count) : 0;
  if (isFloat(dtype)) {
    if (flavour === "smooth") return () => random.real(-2, 2) + random.real(0, 2 ** -30);
    return () => (random.chance(rarity) ? random.oneOf(SPECIAL_FLOATS) : random.integer(-8, 8) / 4);
  }
  const wrap = wrapping(dtype);
  if (random.chance(flavour === "grid" ? 0.1 : 0.4)) {
    return () => wrap((BigInt(random.bits()) << 32n) | BigInt(random.bits()));
  }
  const small = Array.from({ length: 19 }, (_, i) => wrap(isSigned(dtype) ? i - 9 : i));
  return () => random.oneOf(random.chance(rarity) ? extremes(dtype) : small);
}
