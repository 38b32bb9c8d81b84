import { orZeros } from "@rlx/ir";
import { lazy } from "../lazy/builder.ts";
import { LazyNode } from "../lazy/node.ts";
import { standIn } from "../lazy/stand-ins.ts";
import { checkFunction } from "../options.ts";
import type { Tensor } from "../tensor.ts";
import { nodesIn, nodesLike, withNodes } from "../tensor-trees.ts";
import { Closure, type Trace, trace } from "../trace/trace.ts";
import type { Tangents } from "./products.ts";

// Wrappers that leave a function's value alone, and change its backward pass.

/** The same function, but a backward pass computes what is inside it again rather than keep it in memory. */
export function checkpoint<Args extends unknown[] = Tensor[], Result = Tensor>(
  fn: (...args: Args) => Result,
): (...args: Args) => Result {
  checkFunction("checkpoint", fn);
  return (...args) => {
    const body = trace("checkpoint", [], () => fn(...args));
    const closure = new Closure("checkpoint", [body]);
    const results = closure.apply({ kind: "checkpoint", body: closure.subgraphOf(body) }, []);
    return withNodes(body.result, results, closure.device);
  };
}

/** Gives a list with the cotangent of each argument, or null for one that has none. */
export type Backward<Args extends unknown[], Result> = (
  cotangent: Result,
  args: Args,
  result: Result,
) => { readonly [N in keyof Args]: Tangents<Args[N]> };

/**
 * The same function, with a backward pass of your own. Forward mode uses its transpose. Tensors that `fn` captures
 * keep their usual gradients.
 * @example const roundThrough = customVjp((x: Tensor) => x.round(), (cotangent) => [cotangent]);
 */
export function customVjp<Args extends unknown[] = [Tensor], Result = Tensor>(
  fn: (...args: Args) => Result,
  backward: NoInfer<Backward<Args, Result>>,
): (...args: Args) => Result {
  checkFunction("customVjp", fn);
  checkFunction("customVjp", backward);
  let isInBackward = false;

  function traceBackward(args: Args, result: Result): Trace {
    const placeholders = nodesIn([args, result, result]).map(({ shape }) => LazyNode.placeholder(shape));
    const [primals, value, cotangent] = withNodes([args, result, result] as const, placeholders);
    isInBackward = true;
    try {
      return trace(
        "customVjp",
        placeholders,
        () => backward(cotangent, primals, value),
        (given) => orZeros(lazy, nodesLike("customVjp", "the cotangents", args, given, true), nodesIn(args)),
      );
    } finally {
      isInBackward = false;
    }
  }

  return (...args) => {
    // A backward pass that calls its own function would be traced without end.
    if (isInBackward) return fn(...args);
    const nodes = nodesIn(args);
    const inputs = nodes.map(standIn);
    const body = trace("customVjp", inputs, () => fn(...withNodes(args, inputs)));
    const rule = traceBackward(args, body.result);
    const closure = new Closure("customVjp", [body, rule]);
    const subgraphs = { body: closure.subgraphOf(body), backward: closure.subgraphOf(rule, nodes.length) };
    const results = closure.apply({ kind: "customVjp", ...subgraphs, argumentCount: nodes.length }, nodes);
    return withNodes(body.result, results, closure.device);
  };
}
