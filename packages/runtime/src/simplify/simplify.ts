import { Builder, decompose, type Graph, infer, isPrimitive, type Node, type Op, opKey } from "@rlx/ir";
import type { Capabilities } from "../device.ts";
import { foldConstants } from "./fold.ts";
import type { Lowered, LoweredGraph, LoweredOp } from "./lowered.ts";
import { rewrite } from "./rewrites.ts";

/** Decomposes, folds, rewrites and merges each op as it is added, so one pass does it all. */
class Simplifier extends Builder<Lowered> {
  readonly values: Lowered[] = [];
  origin!: Node;
  private readonly kept: readonly string[];
  private readonly seen = new Map<string, Lowered>();

  constructor(kept: readonly string[]) {
    super();
    this.kept = kept;
  }

  opAll(op: Op, inputs: readonly Lowered[]): Lowered[] {
    if (!this.isLowered(op)) return decompose(this, op, inputs);
    const shape = infer(
      op,
      inputs.map((input) => input.shape),
    )[0]!;
    const folded = foldConstants(op, inputs, shape);
    if (folded) return this.opAll(folded, []);
    const simpler = rewrite(this, op, inputs, shape);
    if (simpler) return [simpler];

    const key = `${inputs.map(({ id }) => id)} ${opKey(op)}`;
    let value = this.seen.get(key);
    if (!value) {
      value = { id: this.values.length, op, inputs, shape, origin: this.origin };
      this.values.push(value);
      this.seen.set(key, value);
    }
    return [value];
  }

  private isLowered(op: Op): op is LoweredOp {
    return isPrimitive(op) || this.kept.includes(op.kind);
  }
}

export const isDeclared = (op: Op): op is Extract<Op, { kind: "input" | "param" }> =>
  op.kind === "input" || op.kind === "param";

/** The nodes that the outputs need, and every input and param. */
export function liveNodes({ nodes, outputs }: Graph): Node[] {
  const needed = new Set(outputs.map(({ id }) => id));
  const live = nodes.toReversed().filter(({ op, inputs, results }) => {
    if (!isDeclared(op) && !results.some(({ id }) => needed.has(id))) return false;
    for (const { id } of inputs) needed.add(id);
    return true;
  });
  return live.reverse();
}

/** Lowers a graph to what a device runs, without constant, repeated or dead work. */
export function simplify(graph: Graph, { composites }: Capabilities): LoweredGraph {
  const simplifier = new Simplifier(composites);
  const lowered: Lowered[] = [];
  for (const node of liveNodes(graph)) {
    simplifier.origin = node;
    const inputs = node.inputs.map(({ id }) => lowered[id]!);
    for (const [i, value] of simplifier.opAll(node.op, inputs).entries()) lowered[node.results[i]!.id] = value;
  }
  const outputs = graph.outputs.map(({ id }) => lowered[id]!);
  const needed = new Set(outputs);
  for (const value of simplifier.values.toReversed()) {
    if (needed.has(value)) for (const input of value.inputs) needed.add(input);
  }
  return { values: simplifier.values.filter((value) => needed.has(value) || isDeclared(value.op)), outputs };
}
