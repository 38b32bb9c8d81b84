import { FormatError } from "@rlx/ir";
import type { Tensor, Tree } from "@rlx/tensor";
import { restoreTree } from "./outline.ts";

const MAX_NAME_PARTS = 64;

type Branch = Map<string, Branch | Tensor>;

/**
 * Nests tensors by their dotted names. Where the keys are exactly 0, 1, 2, ..., the level is an array.
 * Given what `loadSafetensors` read from a tree that `saveSafetensors` wrote, it restores that tree exactly.
 * `Nested` is the layout that the caller expects, and is not checked.
 *
 * @example unflatten({ "blocks.0.weight": w, bias: b }) // { blocks: [{ weight: w }], bias: b }
 */
export function unflatten<Nested = Record<string, Tree<Tensor>>>(tensors: Readonly<Record<string, Tensor>>): Nested {
  const restored = restoreTree(tensors);
  if (restored) return restored.tree as Nested;
  const root: Branch = new Map();
  for (const [name, tensor] of Object.entries(tensors)) insert(root, name, tensor);
  return nest(root) as Nested;
}

function insert(root: Branch, name: string, tensor: Tensor): void {
  const parts = name.split(".");
  if (parts.length > MAX_NAME_PARTS) {
    throw new FormatError(`unflatten: a name has ${parts.length} parts, and the limit is ${MAX_NAME_PARTS}`);
  }
  let branch = root;
  for (const [i, part] of parts.entries()) {
    const isLast = i === parts.length - 1;
    const child = branch.get(part);
    if (child !== undefined && (isLast || !(child instanceof Map))) {
      throw new FormatError(`unflatten: "${parts.slice(0, i + 1).join(".")}" names both a tensor and a group of them`);
    }
    const next = child ?? (isLast ? tensor : new Map());
    branch.set(part, next);
    if (next instanceof Map) branch = next;
  }
}

function nest(branch: Branch | Tensor): Tree<Tensor> {
  if (!(branch instanceof Map)) return branch;
  const items = Array.from({ length: branch.size }, (_, i) => branch.get(String(i)));
  if (items.length > 0 && items.every((item) => item !== undefined)) return items.map(nest);
  return Object.fromEntries(Array.from(branch, ([key, child]) => [key, nest(child)]));
}
