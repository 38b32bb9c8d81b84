import { describe, RlxError } from "@rlx/ir";
import { mapNamed, type Tensor, type Tree } from "@rlx/tensor";

/** Chooses parameters: by a function of each and its dotted name, or by a tree in which a boolean may cover a branch. */
export type Mask = ((param: Tensor, name: string) => boolean) | Tree<boolean>;

export function toPredicate(caller: string, mask: Mask): (param: Tensor, name: string) => boolean {
  if (typeof mask === "function") return mask;
  const choices = new Map<string, unknown>();
  mapNamed(mask, (leaf, name) => choices.set(name, leaf));
  return (_, name) => {
    const parts = name.split(".");
    const branches = Array.from({ length: parts.length + 1 }, (_, length) => parts.slice(0, length).join("."));
    const choice = branches.map((branch) => choices.get(branch)).findLast((each) => each !== undefined);
    if (typeof choice === "boolean") return choice;
    throw new RlxError(`${caller}: the mask must have a boolean for ${describe(name)}, got ${describe(choice)}`);
  };
}
