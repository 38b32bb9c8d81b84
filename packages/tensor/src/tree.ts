import { RlxError } from "@rlx/ir";

/** Nested arrays and plain objects with `Leaf`s at the ends. */
export type Tree<Leaf> = Leaf | readonly Tree<Leaf>[] | { readonly [key: string]: Tree<Leaf> };

const MAX_TREE_DEPTH = 256;

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

export function checkDepth(depth: number): void {
  if (depth > MAX_TREE_DEPTH) {
    throw new RlxError(`a tree is nested more than ${MAX_TREE_DEPTH} deep; it must not contain itself`);
  }
}

/** Hears of a tree's parts in depth-first order. Together the calls describe the tree completely. */
export interface TreeVisitor {
  leaf(value: unknown): void;
  array?(length: number): void;
  object?(keys: readonly string[]): void;
}

export function visitTree(tree: unknown, visitor: TreeVisitor, depth = 0): void {
  checkDepth(depth);
  if (Array.isArray(tree)) {
    visitor.array?.(tree.length);
    for (const child of tree) visitTree(child, visitor, depth + 1);
  } else if (isPlainObject(tree)) {
    const keys = Object.keys(tree);
    visitor.object?.(keys);
    for (const key of keys) visitTree(tree[key], visitor, depth + 1);
  } else {
    visitor.leaf(tree);
  }
}

/** A copy of the tree with each leaf replaced, in the order of `visitTree`. */
export function mapLeaves(tree: unknown, replace: (leaf: unknown) => unknown, depth = 0): unknown {
  checkDepth(depth);
  if (Array.isArray(tree)) return Array.from(tree, (child) => mapLeaves(child, replace, depth + 1));
  if (!isPlainObject(tree)) return replace(tree);
  // A spread makes own properties, so assigning to a key such as `__proto__` afterwards is plain data.
  const copy = { ...tree };
  for (const key of Object.keys(copy)) copy[key] = mapLeaves(copy[key], replace, depth + 1);
  return copy;
}
