import { DTypeError, describe, formatShape, RlxError, ShapeError, sameShape } from "@rlx/ir";
import type { Device } from "@rlx/runtime";
import type { LazyNode } from "./lazy/node.ts";
import { Tensor } from "./tensor.ts";
import { checkDepth, isPlainObject, mapLeaves, visitTree } from "./tree.ts";

/** A tree like `T`, with a `Leaf` in place of each tensor. */
export type Mapped<T, Leaf> = [Leaf] extends [Tensor] ? T : Replaced<T, Leaf>;

export type Replaced<T, Leaf> = T extends Tensor
  ? Leaf
  : T extends object
    ? { [Key in keyof T]: Replaced<T[Key], Leaf> }
    : T;

/** Says briefly what stands at some place in a tree. */
function describePart(part: unknown): string {
  if (part instanceof Tensor) return "a tensor";
  if (Array.isArray(part)) return `a list of ${part.length}`;
  return isPlainObject(part) ? `an object with the keys ${describe(Object.keys(part))}` : describe(part);
}

function hasSameBranches(part: object, other: unknown): boolean {
  if (Array.isArray(part)) return Array.isArray(other) && other.length === part.length;
  const keys = Object.keys(part);
  return (
    isPlainObject(other) && Object.keys(other).length === keys.length && keys.every((key) => Object.hasOwn(other, key))
  );
}

/** The error for two trees that should have had one structure. */
function mismatch(caller: string, path: string, expected: unknown, got: unknown): RlxError {
  const place = path === "" ? "" : ` at "${path}"`;
  return new RlxError(
    `${caller}: the trees differ${place}: expected ${describePart(expected)}, got ${describePart(got)}`,
  );
}

/**
 * Copies the first tree, replacing each leaf by what `replace` makes of it and of the other trees' parts at its place.
 * Objects are matched by key, in any order. A part of another tree for which `covers` holds stands for all below it.
 */
export function zipTrees(
  caller: string,
  trees: readonly unknown[],
  replace: (parts: readonly unknown[], path: string) => unknown,
  covers: (part: unknown) => boolean = () => false,
): unknown {
  const walk = (parts: readonly unknown[], path: string, depth: number): unknown => {
    checkDepth(depth);
    const [first] = parts;
    if (!Array.isArray(first) && !isPlainObject(first)) return replace(parts, path);
    const odd = parts.findIndex((part, n) => n > 0 && !covers(part) && !hasSameBranches(first, part));
    if (odd >= 0) throw mismatch(caller, path, first, parts[odd]);
    const child = (key: string | number): unknown =>
      walk(
        parts.map((part, n) => (n > 0 && covers(part) ? part : Reflect.get(part as object, key))),
        depth === 0 ? String(key) : `${path}.${key}`,
        depth + 1,
      );
    if (Array.isArray(first)) return Array.from(first, (_, index) => child(index));
    return Object.fromEntries(Object.keys(first).map((key) => [key, child(key)]));
  };
  return walk(trees, "", 0);
}

/**
 * A copy of a tree with each tensor replaced. Other leaves stay as they are. Given several trees of one structure, the
 * function gets the tensor of each. Its last argument is the dotted path, such as `"blocks.0.weight"`.
 *
 * @example mapTree(params, gradients, (param, gradient) => param.sub(gradient.mul(0.1)))
 */
export function mapTree<T, Leaf>(tree: T, fn: (tensor: Tensor, path: string) => Leaf): Mapped<T, Leaf>;
export function mapTree<T, Leaf>(a: T, b: unknown, fn: (a: Tensor, b: Tensor, path: string) => Leaf): Mapped<T, Leaf>;
export function mapTree<T, Leaf>(
  a: T,
  b: unknown,
  c: unknown,
  fn: (a: Tensor, b: Tensor, c: Tensor, path: string) => Leaf,
): Mapped<T, Leaf>;
export function mapTree<T, Leaf>(
  a: T,
  b: unknown,
  c: unknown,
  d: unknown,
  fn: (a: Tensor, b: Tensor, c: Tensor, d: Tensor, path: string) => Leaf,
): Mapped<T, Leaf>;
export function mapTree(...args: unknown[]): unknown {
  const fn = args.pop();
  if (typeof fn !== "function" || args.length === 0) {
    throw new RlxError(
      `mapTree: takes one or more trees and then a function, but its last argument is ${describePart(fn)}`,
    );
  }
  return zipTrees("mapTree", args, (parts, path) => {
    const [first] = parts;
    const odd = parts.findIndex((part) => part instanceof Tensor !== first instanceof Tensor);
    if (odd >= 0) throw mismatch("mapTree", path, first, parts[odd]);
    return first instanceof Tensor ? fn(...parts, path) : first;
  });
}

/** Each tensor of a tree with its dotted path, in the order in which `mapTree` visits them. */
export function treeEntries(tree: unknown): [path: string, tensor: Tensor][] {
  const entries: [string, Tensor][] = [];
  mapTree(tree, (tensor, path) => entries.push([path, tensor]));
  return entries;
}

/** The tensors of a tree, in the order in which `mapTree` visits them. */
export function treeLeaves(tree: unknown): Tensor[] {
  return treeEntries(tree).map(([, tensor]) => tensor);
}

/** `mapTree` for every leaf of one tree, whether or not it is a tensor. */
export function mapNamed(tree: unknown, fn: (leaf: unknown, path: string) => unknown): unknown {
  return zipTrees("mapNamed", [tree], ([leaf], path) => fn(leaf, path));
}

/** The nodes of a tree's tensors, in order. */
export function nodesIn(tree: unknown): LazyNode[] {
  const nodes: LazyNode[] = [];
  visitTree(tree, { leaf: (value) => value instanceof Tensor && nodes.push(value.node) });
  return nodes;
}

/** Tensors for the nodes. Those that have no place of their own get `device`, if there is one. */
export function tensorsOf(nodes: readonly LazyNode[], device?: Device): Tensor[] {
  return nodes.map((node) => (device && !node.device ? new Tensor(node).to(device) : new Tensor(node)));
}

/** A copy of the tree with these tensors in place of its own, in order. */
export function withTensors<T>(tree: T, tensors: readonly (Tensor | undefined)[]): T {
  let next = 0;
  return mapLeaves(tree, (leaf) => (leaf instanceof Tensor ? tensors[next++] : leaf)) as T;
}

export function withNodes<T>(tree: T, nodes: readonly LazyNode[], device?: Device): T {
  return withTensors(tree, tensorsOf(nodes, device));
}

/** How an error names a place in a tree. */
export function placeIn(role: string, path: string): string {
  return path === "" ? role : `"${path}" of ${role}`;
}

/** `nodesIn` for a tree in which a leaf such as a number would silently be left as it is, so that it is refused. */
export function onlyTensorsIn(caller: string, role: string, tree: unknown): LazyNode[] {
  zipTrees(caller, [tree], ([leaf], path) => {
    if (leaf instanceof Tensor || leaf === undefined || leaf === null) return;
    throw new RlxError(
      `${caller}: ${placeIn(role, path)} must be a tensor, got ${describe(leaf)}; Tensor.from makes one from data`,
    );
  });
  return nodesIn(tree);
}

/**
 * For each tensor of `model`, the node of the same shape at its place in `tree`. With `allowsGaps`, a null or an
 * undefined in `tree` gives undefined for every tensor at or below its place.
 */
export function nodesLike(caller: string, role: string, model: unknown, tree: unknown): LazyNode[];
export function nodesLike(
  caller: string,
  role: string,
  model: unknown,
  tree: unknown,
  allowsGaps: true,
): (LazyNode | undefined)[];
export function nodesLike(caller: string, role: string, model: unknown, tree: unknown, allowsGaps = false): unknown[] {
  const nodes: (LazyNode | undefined)[] = [];
  const isGap = (part: unknown): boolean => allowsGaps && (part === undefined || part === null);
  const context = `${caller}: in ${role}`;
  const visit = ([expected, got]: readonly unknown[], path: string): void => {
    if (!(expected instanceof Tensor)) {
      if (!isGap(got) && (expected ?? null) !== (got ?? null)) throw mismatch(context, path, expected, got);
    } else if (isGap(got)) nodes.push(undefined);
    else if (!(got instanceof Tensor)) throw mismatch(context, path, expected, got);
    else if (sameShape(got.node.shape, expected.node.shape)) nodes.push(got.node);
    else {
      const [wanted, found] = [expected, got].map(({ node }) => formatShape(node.shape));
      const Problem = got.dtype === expected.dtype ? ShapeError : DTypeError;
      throw new Problem(`${caller}: ${placeIn(role, path)} must be ${wanted}, got ${found}`);
    }
  };
  zipTrees(context, [model, tree], visit, isGap);
  return nodes;
}
