import { asOp } from "@rlx/ir";
import { type Seed, Tensor } from "@rlx/tensor";

const firstDraw = (seed: Seed): Tensor => Tensor.randInt([], seed, 0n, 2n ** 64n, "u64");

/**
 * A new seed for each key, whose stream is unrelated to that of `seed` and of any other key. Either may be a tensor.
 * @example foldSeed(1234, state.step) // another dropout mask at every step, with no new trace
 */
export function foldSeed(seed: Seed, key: Seed): Tensor {
  return asOp("foldSeed", () => {
    const offset = key instanceof Tensor ? key.cast("u64") : key;
    return firstDraw(firstDraw(seed).add(offset));
  });
}
