import { asOp, type Op } from "@rlx/ir";
import { addNodes, floatOp, multiplyNodes, power } from "./arithmetic.ts";
import { contract } from "./einsum/einsum.ts";
import { lazy } from "./lazy/builder.ts";
import { evaluateTogether, evaluateTogetherAsync } from "./lazy/evaluate.ts";
import { readable } from "./lazy/stand-ins.ts";
import { nodeOf } from "./methods/base.ts";
import { floating, loosen, nodesOf, promote, promoteAll, type TensorLike } from "./operands.ts";
import { type Seed, seedNode } from "./seeds.ts";
import { Tensor } from "./tensor.ts";
import { nodesIn } from "./tensor-trees.ts";

/** `a + b`, where either may be a scalar. */
export function add(a: TensorLike, b: TensorLike): Tensor {
  return new Tensor(addNodes(loosen("add", a), b));
}

/** `a - b`, where either may be a scalar. */
export function sub(a: TensorLike, b: TensorLike): Tensor {
  return new Tensor(lazy.sub(...promote("sub", loosen("sub", a), b)));
}

/** `a * b`, where either may be a scalar. */
export function mul(a: TensorLike, b: TensorLike): Tensor {
  return new Tensor(multiplyNodes(loosen("mul", a), b));
}

/** True division, where either operand may be a scalar. */
export function div(a: TensorLike, b: TensorLike): Tensor {
  return new Tensor(floatOp("div", loosen("div", a), b));
}

/** `base` to the power `exponent`, where either may be a scalar. */
export function pow(base: TensorLike, exponent: TensorLike): Tensor {
  return new Tensor(power(loosen("pow", base), exponent));
}

/** `a` where the bool condition holds, and `b` elsewhere. All three broadcast. */
export function where(condition: Tensor, a: TensorLike, b: TensorLike): Tensor {
  return new Tensor(lazy.where(nodeOf("where", condition), ...promote("where", loosen("where", a), b)));
}

/** Joins tensors along an axis. */
export function cat(tensors: readonly Tensor[], axis = 0): Tensor {
  return new Tensor(asOp("cat", () => lazy.concat(promoteAll(nodesOf("cat", tensors)), axis)));
}

/** Joins tensors of one shape along a new axis. */
export function stack(tensors: readonly Tensor[], axis = 0): Tensor {
  return new Tensor(lazy.stack(promoteAll(nodesOf("stack", tensors)), axis));
}

/**
 * Sums products over labelled axes, as NumPy does, in the order that takes the fewest multiplications.
 * @example einsum("...ij,...kj->...ik", queries, keys)
 */
export function einsum(spec: string, ...tensors: readonly Tensor[]): Tensor {
  const nodes = promoteAll(nodesOf("einsum", tensors));
  return new Tensor(asOp("einsum", () => contract(spec, nodes)));
}

/** For each row of logits, the i64 index of a class drawn from its softmax. */
export function categorical(logits: Tensor, seed: Seed): Tensor {
  return new Tensor(lazy.categorical(floating(nodeOf("categorical", logits)), seedNode("categorical", seed)));
}

/**
 * Applies an op of the IR that has one result, such as one from `customOp`. Nothing is promoted.
 * @example applyOp(customOp({ name: "cube", infer: ([x]) => x, decompose: (g, [x]) => g.mul(x, g.square(x)) }), [t])
 */
export function applyOp(op: Op, inputs: readonly Tensor[]): Tensor {
  return new Tensor(
    lazy.op(
      op,
      inputs.map((input) => nodeOf("applyOp", input)),
    ),
  );
}

/** `applyOp` for an op with any number of results. */
export function applyOpAll(op: Op, inputs: readonly Tensor[]): Tensor[] {
  return lazy
    .opAll(
      op,
      inputs.map((input) => nodeOf("applyOpAll", input)),
    )
    .map((node) => new Tensor(node));
}

/**
 * Computes every tensor in a tree now, in one run, and returns the tree. Tensors that are read one by one may each
 * repeat work that they have in common.
 */
export function compute<Tensors>(tree: Tensors): Tensors {
  evaluateTogether(nodesIn(tree).map(readable));
  return tree;
}

/** `compute` without blocking. */
export async function computeAsync<Tensors>(tree: Tensors): Promise<Tensors> {
  await evaluateTogetherAsync(nodesIn(tree).map(readable));
  return tree;
}
