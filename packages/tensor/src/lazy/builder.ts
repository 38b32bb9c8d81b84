import { Builder, infer, type Op } from "@rlx/ir";
import { LazyNode } from "./node.ts";
import { scalarNode } from "./scalars.ts";

/** Gives lazy nodes every named op of the IR, with its shape rules and its errors. */
class LazyBuilder extends Builder<LazyNode> {
  override opAll(op: Op, inputs: readonly LazyNode[]): LazyNode[] {
    const shapes = infer(
      op,
      inputs.map((input) => input.shape),
    );
    if (shapes.length === 0) return [];
    const node = LazyNode.pending(shapes[0]!, op, inputs);
    if (shapes.length === 1) return [node];
    node.hasSeveralResults = true;
    return shapes.map((shape, index) => LazyNode.pending(shape, { kind: "oneResult", index }, [node]));
  }
}

class VaryingBuilder extends LazyBuilder {
  override opAll(op: Op, inputs: readonly LazyNode[]): LazyNode[] {
    return op.kind === "literal" ? [scalarNode(op.kind, op.value, op.dtype)] : super.opAll(op, inputs);
  }
}

/** Its literals are part of a graph's structure. */
export const lazy: Builder<LazyNode> = new LazyBuilder();

/** Its literals are data. It serves the builders that make literals of a user's numbers, which may change in a loop. */
export const varying: Builder<LazyNode> = new VaryingBuilder();
