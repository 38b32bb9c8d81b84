import {
  bindOp,
  dims,
  formatShape,
  type Graph,
  infer,
  isControl,
  isElementwise,
  liveNodes,
  type Op,
  opKey,
  type Shape,
  shape,
} from "@rlx/ir";
import type { Lowered } from "./simplify/lowered.ts";

const SOURCES: ReadonlySet<string> = new Set(["input", "param", "constant", "literal"]);

interface Rule {
  readonly op: Op;
  readonly shapes: readonly Shape[];
}

/**
 * Returns a function that applies the shape rules which symbols put off, such as that a slice is in range. The user's
 * ops come first, for the clearer error. The lowered ones are what keeps the kernels within their buffers.
 */
export function sizeChecker(source: Graph, values: readonly Lowered[]): (sizes: ReadonlyMap<string, number>) => void {
  let rules: Rule[] | undefined;
  return (sizes) => {
    if (sizes.size === 0) return;
    const bind = (symbolic: Shape): Shape =>
      shape(
        symbolic.dims.map((dim) => dims.evaluate(dim, sizes)),
        symbolic.dtype,
      );
    rules ??= distinctRules(source, values);
    for (const { op, shapes } of rules) infer(bindOp(op, sizes), shapes.map(bind));
  };
}

/** A model repeats its layers, and a symbol only broadcasts where it does so at every size. */
function distinctRules(source: Graph, values: readonly Lowered[]): Rule[] {
  const distinct = new Map<string, Rule>();
  for (const { op, inputs } of [...liveNodes(source), ...values]) {
    const shapes = inputs.map((input) => input.shape);
    // A subgraph is checked when it first runs.
    if (!isElementwise(op) && !isControl(op) && !SOURCES.has(op.kind))
      distinct.set(`${opKey(op)} ${shapes.map(formatShape)}`, { op, shapes });
  }
  return [...distinct.values()];
}
