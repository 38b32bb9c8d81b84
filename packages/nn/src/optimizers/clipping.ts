import { div, mapTree, Tensor, treeLeaves } from "@rlx/tensor";
import { widen } from "../precision.ts";
import { requirePositive } from "../settings.ts";

/** PyTorch's guard against dividing by a norm of zero. */
const NORM_GUARD = 1e-6;

/** The Euclidean norm of all the elements in a tree. */
export function globalNorm(tree: unknown): Tensor {
  const sums = treeLeaves(tree).map((leaf) => widen(leaf).square().sum());
  return sums.length === 0 ? Tensor.zeros([]) : sums.reduce((total, sum) => total.add(sum)).sqrt();
}

/** Scales all gradients by one factor, so that their `globalNorm` is at most `maxNorm`: PyTorch's `clip_grad_norm_`. */
export function clipByGlobalNorm<Gradients>(gradients: Gradients, maxNorm: number | Tensor): Gradients {
  if (!(maxNorm instanceof Tensor)) requirePositive("clipByGlobalNorm", { maxNorm });
  const factor = div(maxNorm, globalNorm(gradients).add(NORM_GUARD)).minimum(1);
  return mapTree(gradients, (gradient) => gradient.mul(factor).cast(gradient.dtype));
}

/** Clamps each element to between `-limit` and `limit`: PyTorch's `clip_grad_value_`. */
export function clipByValue<Gradients>(gradients: Gradients, limit: number): Gradients {
  requirePositive("clipByValue", { limit });
  return mapTree(gradients, (gradient) => gradient.clamp(-limit, limit));
}
