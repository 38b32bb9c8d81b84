import { describe, FormatError } from "@rlx/ir";
import type { SourceNode } from "./source.ts";

/**
 * The nodes that the outputs need, each after those that it reads. The file's order stays where it can: the format
 * demands a sorted one, but some optimisers do not keep to that.
 */
export function runningOrder(nodes: readonly SourceNode[], outputs: readonly string[]): SourceNode[] {
  const makers = new Map<string, SourceNode>();
  for (const node of nodes) {
    for (const name of node.outputs) {
      if (makers.has(name)) throw new FormatError(`two nodes make ${describe(name)}`);
      if (name) makers.set(name, node);
    }
  }

  const sorted = new Set<SourceNode>();
  const entered = new Set<SourceNode>();
  const stack = nodes.toReversed();
  while (stack.length > 0) {
    const node = stack.at(-1)!;
    if (entered.has(node)) {
      sorted.add(stack.pop()!);
      continue;
    }
    entered.add(node);
    for (const name of node.uses) {
      const maker = makers.get(name);
      if (!maker || sorted.has(maker)) continue;
      if (entered.has(maker)) throw new FormatError(`${describe(name)} depends on itself`);
      stack.push(maker);
    }
  }

  const needed = new Set(outputs);
  const live = [...sorted].reverse().filter((node) => {
    if (!node.outputs.some((name) => needed.has(name))) return false;
    for (const name of node.uses) needed.add(name);
    return true;
  });
  return live.reverse();
}
