import { type BatchAxis, batchOf, buildMapped, describe, programOf, RlxError, shape } from "@rlx/ir";
import { lazy } from "../lazy/builder.ts";
import { LazyNode } from "../lazy/node.ts";
import { checkFunction, checkOptions } from "../options.ts";
import { Tensor } from "../tensor.ts";
import { nodesIn, withNodes, zipTrees } from "../tensor-trees.ts";
import { trace } from "../trace/trace.ts";
import type { Tree } from "../tree.ts";

/** The options of `vmap`. Each is a tree of axes, in which a number or null covers all that lies below its place. */
export interface VmapOptions {
  /** The axis of the arguments to map over, or a list with an item for each argument. Null shares a tensor whole. */
  readonly inAxes?: Tree<BatchAxis>;
  /** Where the results get the mapped axis. Null is for a result that does not depend on it. */
  readonly outAxes?: Tree<BatchAxis>;
}

const isAxis = (part: unknown): part is BatchAxis => part === null || typeof part === "number";

/** The axis of each tensor in the tree. */
function axesFor(tree: unknown, axes: unknown, option: string): BatchAxis[] {
  const found: BatchAxis[] = [];
  const visit = ([leaf, axis]: readonly unknown[]): void => {
    if (!isAxis(axis)) throw new RlxError(`vmap: ${option} must give a tensor a number or null, got ${describe(axis)}`);
    if (leaf instanceof Tensor) found.push(axis);
  };
  zipTrees(`vmap: in ${option}`, [tree, axes], visit, isAxis);
  return found;
}

/**
 * Turns a function for one example into one for a batch, with batched ops and no loop. Unless told, every tensor among
 * the arguments and the results has the batch as its first axis.
 * @example vmap((w: Tensor, x: Tensor) => w.matmul(x), { inAxes: [null, 0] })
 */
export function vmap<Args extends unknown[] = Tensor[], Result = Tensor>(
  fn: (...args: Args) => Result,
  options?: VmapOptions,
): (...args: Args) => Result {
  checkFunction("vmap", fn);
  checkOptions("vmap", options, ["inAxes", "outAxes"]);
  const { inAxes = 0, outAxes = 0 } = options ?? {};
  return (...args) => {
    const { inputs: nodes, isBatched, size } = batchOf("vmap", lazy, nodesIn(args), axesFor(args, inAxes, "inAxes"));
    const members = nodes.map((node, n) =>
      isBatched[n] ? LazyNode.placeholder(shape(node.shape.dims.slice(1), node.shape.dtype)) : node,
    );
    const mapped = <T>(list: readonly T[]): T[] => list.filter((_, n) => isBatched[n]);
    const { graph, captured, device, result } = trace("vmap", mapped(members), () => fn(...withNodes(args, members)));
    const batch = {
      inputs: [...mapped(nodes), ...captured],
      isBatched: [...mapped(isBatched), ...captured.map(() => false)],
      size,
    };
    const outputs = buildMapped("vmap", lazy, programOf(graph), batch, axesFor(result, outAxes, "outAxes"));
    return withNodes(result, outputs, device);
  };
}
