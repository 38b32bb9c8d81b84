import { DTypeError, describe } from "@rlx/ir";
import type { LazyNode } from "./lazy/node.ts";
import { scalarNode } from "./lazy/scalars.ts";
import { TensorBase } from "./methods/base.ts";
import type { Tensor } from "./tensor.ts";

/** Chooses a random stream by 64 bits. As a rank-0 integer tensor, it can change under `jit` without a new trace. */
export type Seed = number | bigint | Tensor;

/** Seeds are data, so a new one compiles nothing. */
export function seedNode(op: string, seed: Seed): LazyNode {
  if (seed instanceof TensorBase) return seed.node;
  if (typeof seed === "bigint" ? seed < -(2n ** 63n) || seed >= 2n ** 64n : !Number.isSafeInteger(seed)) {
    throw new DTypeError(`${op}: the seed must be a whole number, a 64-bit bigint or a tensor, got ${describe(seed)}`);
  }
  return scalarNode(op, BigInt.asUintN(64, BigInt(seed)), "u64");
}
