import { describe, RlxError } from "@rlx/ir";
import { type Tensor, treeEntries } from "@rlx/tensor";

export type Named = readonly [name: string, tensor: Tensor];

/** A tree's tensors under their dotted names, of which a file can hold each only once. */
export function namedTensors(caller: string, tree: unknown): Named[] {
  const named = treeEntries(tree);
  const seen = new Set<string>();
  for (const [name] of named) {
    if (seen.has(name)) throw new RlxError(`${caller}: two tensors are both named ${describe(name)}; rename a key`);
    seen.add(name);
  }
  return named;
}
