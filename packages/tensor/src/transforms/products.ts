import { buildJvp, buildVjp, describe, orZeros, programOf, RlxError, requireDifferentiable } from "@rlx/ir";
import { lazy } from "../lazy/builder.ts";
import { standIn } from "../lazy/stand-ins.ts";
import { checkFunction } from "../options.ts";
import type { Tensor } from "../tensor.ts";
import { nodesIn, nodesLike, onlyTensorsIn, withNodes } from "../tensor-trees.ts";
import { trace } from "../trace/trace.ts";
import { differentiableNodes } from "./arguments.ts";
import { grad } from "./grad.ts";

/** A tree like `T`, in which null or undefined may stand for zeros at any place. */
export type Tangents<T> =
  | (T extends Tensor ? Tensor : T extends object ? { readonly [Key in keyof T]: Tangents<T[Key]> } : T)
  | null
  | undefined;

/**
 * Reverse mode. Gives the function's result, and a function from a cotangent of that result to a list with the
 * cotangent of each argument.
 * @example
 * const [y, pullback] = vjp((x: Tensor) => x.sin(), x);
 * const [dx] = pullback(Tensor.ones(y.shape));
 */
export function vjp<Args extends unknown[], Result>(
  fn: (...args: Args) => Result,
  ...primals: Args
): [result: Result, pullback: (cotangent: Tangents<Result>) => Args] {
  checkFunction("vjp", fn);
  const nodes = primals.flatMap((primal, n) => differentiableNodes("vjp", `argument ${n}`, primal));
  const inputs = nodes.map(standIn);
  const { graph, captured, device, result } = trace("vjp", inputs, () => fn(...withNodes(primals, inputs)));
  const isActive = nodes.map(() => true);
  const { outputs, pullback } = buildVjp(lazy, programOf(graph), [...nodes, ...captured], isActive);
  // The caller may donate its tensors before it pulls back.
  const [like, resultLike] = [withNodes(primals, nodes), withNodes(result, outputs)];
  return [
    withNodes(result, outputs, device),
    (cotangent) => {
      const pulled = pullback(nodesLike("vjp", "the cotangent", resultLike, cotangent, true));
      return withNodes(like, orZeros(lazy, pulled, nodes), device);
    },
  ];
}

/**
 * Forward mode. Takes a list of arguments and a list of their tangents, and gives the result and its tangent.
 * @example const [y, dy] = jvp((x: Tensor) => x.sin(), [x], [dx]);
 */
export function jvp<Args extends unknown[], Result>(
  fn: (...args: Args) => Result,
  primals: readonly [...Args],
  tangents: NoInfer<{ readonly [N in keyof Args]: Tangents<Args[N]> }>,
): [result: Result, tangent: Result] {
  checkFunction("jvp", fn);
  if (!Array.isArray(primals) || !Array.isArray(tangents)) {
    const got = `${describe(primals)} and ${describe(tangents)}`;
    throw new RlxError(`jvp: needs a list of arguments and a list of their tangents, got ${got}`);
  }
  onlyTensorsIn("jvp", "the tangents", tangents);
  const nodes = nodesIn(primals);
  const given = nodesLike("jvp", "the tangents", primals, tangents, true);
  for (const tangent of given) if (tangent) requireDifferentiable("jvp", "a tangent", tangent.shape);
  const inputs = nodes.map(standIn);
  const { graph, captured, device, result } = trace("jvp", inputs, () => fn(...(withNodes(primals, inputs) as Args)));
  const pushed = buildJvp(lazy, programOf(graph), [...nodes, ...captured], given);
  return [
    withNodes(result, pushed.outputs, device),
    withNodes(result, orZeros(lazy, pushed.tangents, pushed.outputs), device),
  ];
}

/** The Hessian of a scalar function at `x`, times `vector`, without forming the Hessian. All three are trees alike. */
export function hvp<T>(fn: (x: T) => Tensor, x: T, vector: NoInfer<Tangents<T>>): T {
  checkFunction("hvp", fn);
  return jvp<[T], T>(grad(fn), [x], [vector])[1];
}
