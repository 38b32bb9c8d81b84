import { RlxError } from "@rlx/ir";
import { Tensor, where } from "@rlx/tensor";
import { requireProbability } from "../settings.ts";
import { type ApplyOptions, defineLayer, type Layer, type None } from "./layer.ts";

/** In training, zeroes each element with probability `rate`, and scales the others to keep the mean. */
export function dropout(rate = 0.5): Layer<None> {
  requireProbability("dropout", { rate });
  return defineLayer({ name: "dropout", parts: {}, forward: (_, x, options) => drop("dropout", x, rate, options) });
}

export function drop(caller: string, x: Tensor, rate: number, { training, seed }: ApplyOptions): Tensor {
  if (!training || rate === 0) return x;
  if (seed === undefined) {
    throw new RlxError(`${caller}: dropout in training needs a seed; pass { training: true, seed } to apply`);
  }
  return where(Tensor.rand(x.dims, seed).ge(rate), x.mul(rate === 1 ? 0 : 1 / (1 - rate)), 0);
}
