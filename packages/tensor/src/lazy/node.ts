import { byteSize, type Op, type Shape } from "@rlx/ir";
import type { Device } from "@rlx/runtime";
import { sharedDevice } from "../devices.ts";
import type { Contents } from "./contents.ts";

/** How a node is made from its parents. */
export type Recipe =
  | Op
  /** One of the results of its parent, an op that has several. */
  | { readonly kind: "oneResult"; readonly index: number }
  /** Its parent, computed on one device and wanted on another. */
  | { readonly kind: "deviceCopy" };

const NO_PARENTS: readonly LazyNode[] = [];

/** Counters that only grow. A node notes them when it is made. */
export const clock = {
  /** The bytes of all the contents that nodes have ever been given. */
  bytes: 0,
  /** How many traces have begun. */
  traces: 0,
};

/**
 * What a `Tensor` stands for. It is pending, with a recipe and parents, or it has contents and points at nothing.
 * A placeholder has neither recipe nor contents: it stands for an input of a graph that is being traced.
 */
export class LazyNode {
  readonly shape: Shape;
  recipe: Recipe | undefined;
  parents: readonly LazyNode[];
  contents: Contents | undefined = undefined;
  /** Where `to` put this node or an ancestor. */
  readonly device: Device | undefined;
  /** Whether it depends on a placeholder, and so can never have contents. */
  readonly isTraced: boolean;
  /** Tells `jit` what a function captured from what it made. */
  readonly tracesBefore: number = clock.traces;

  /** At least the length of the longest chain of pending nodes that ends here. */
  depth = 0;
  /** `clock.bytes` when the oldest of its pending ancestors was made. */
  pendingSince: number = clock.bytes;
  /** Whether an evaluation has computed it on the way to something else, and let the result go. */
  wasComputed = false;
  /** For the op behind `oneResult` nodes, which has no contents of its own. */
  hasSeveralResults = false;

  /** The last walk that reached it, and its place in that walk's order. */
  walk = 0;
  place = 0;

  private constructor(
    shape: Shape,
    recipe: Recipe | undefined,
    parents: readonly LazyNode[],
    device: Device | undefined,
    isTraced: boolean,
  ) {
    this.shape = shape;
    this.recipe = recipe;
    this.parents = parents;
    this.device = device;
    this.isTraced = isTraced;
  }

  /** It is placed where its parents are, unless `placement` says otherwise. */
  static pending(shape: Shape, recipe: Recipe, parents: readonly LazyNode[], placement?: Device): LazyNode {
    let device = placement;
    let isTraced = false;
    let depth = 0;
    let pendingSince = clock.bytes;
    for (const parent of parents) {
      if (!placement) device = sharedDevice(recipe.kind, device, parent.device);
      isTraced ||= parent.isTraced;
      parent.contents?.share();
      if (!parent.recipe) continue;
      depth = Math.max(depth, parent.depth);
      pendingSince = Math.min(pendingSince, parent.pendingSince);
    }
    const node = new LazyNode(shape, recipe, parents, device, isTraced);
    node.depth = depth + 1;
    node.pendingSince = pendingSince;
    return node;
  }

  static holding(shape: Shape, contents: Contents, device?: Device): LazyNode {
    const node = new LazyNode(shape, undefined, NO_PARENTS, device, false);
    node.settle(contents);
    return node;
  }

  static placeholder(shape: Shape): LazyNode {
    return new LazyNode(shape, undefined, NO_PARENTS, undefined, true);
  }

  get byteLength(): number {
    return (this.shape.numElements ?? 0) * byteSize(this.shape.dtype);
  }

  /** Gives the node its contents and cuts it from its history. Of overlapping evaluations, the first to end counts. */
  settle(contents: Contents): void {
    if (this.contents) return;
    this.contents = contents;
    this.recipe = undefined;
    this.parents = NO_PARENTS;
    clock.bytes += this.byteLength;
  }
}

let walks = 0;

/** The roots and their ancestors up to the boundary, each once, parents first. Sets each one's `place` in the list. */
export function ancestry(roots: readonly LazyNode[], isBoundary: (node: LazyNode) => boolean): LazyNode[] {
  const walk = ++walks;
  const order: LazyNode[] = [];
  const stack = roots.toReversed();
  while (stack.length > 0) {
    const node = stack[stack.length - 1]!;
    if (node.walk === walk) {
      stack.pop();
      if (node.place < 0) node.place = order.push(node) - 1;
      continue;
    }
    node.walk = walk;
    node.place = -1;
    if (isBoundary(node)) continue;
    const { parents } = node;
    for (let i = parents.length - 1; i >= 0; i--) if (parents[i]!.walk !== walk) stack.push(parents[i]!);
  }
  return order;
}
