import { ancestry, LazyNode } from "./node.ts";

const originals = new WeakMap<LazyNode, LazyNode>();
const twins = new WeakMap<LazyNode, LazyNode>();

/** A placeholder that remembers what it stands for, so that what is made from it can be read. */
export function standIn(node: LazyNode): LazyNode {
  const placeholder = LazyNode.placeholder(node.shape);
  node.contents?.share();
  originals.set(placeholder, node);
  return placeholder;
}

/**
 * A node with the same value that can be computed. For a traced node it is a twin, made from what the placeholders
 * stand for: computing the node itself would cut it from its history, and with that from its gradient. A node that
 * has no value is returned as it is.
 */
export function readable(node: LazyNode): LazyNode {
  if (!node.isTraced) return node;
  const twinOf = (each: LazyNode): LazyNode => twins.get(each) ?? each;
  for (const each of ancestry([node], (ancestor) => !twinOf(ancestor).isTraced)) {
    if (!twinOf(each).isTraced) continue;
    const original = originals.get(each);
    const twin = each.recipe
      ? LazyNode.pending(each.shape, each.recipe, each.parents.map(twinOf), each.device)
      : original && readable(original);
    if (!twin || twin.isTraced) return node;
    twin.hasSeveralResults = each.hasSeveralResults;
    twins.set(each, twin);
  }
  return twinOf(node);
}
