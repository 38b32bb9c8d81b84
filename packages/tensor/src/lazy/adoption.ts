import type { Graph, Value } from "@rlx/ir";
import { ancestry, type LazyNode } from "./node.ts";

/** What becomes of the nodes at which adoption stops. */
export interface Boundary {
  /** Must hold for every node that has no recipe. */
  includes(node: LazyNode): boolean;
  enter(node: LazyNode): Value;
}

/** Turns nodes into the values of one graph. A node enters once, and only the ancestors of what is asked for. */
export class Adoption {
  private readonly graph: Graph;
  private readonly boundary: Boundary;
  private readonly results = new WeakMap<LazyNode, readonly Value[]>();

  constructor(graph: Graph, boundary: Boundary) {
    this.graph = graph;
    this.boundary = boundary;
  }

  /** Says which value a placeholder stands for. */
  bind(node: LazyNode, value: Value): void {
    this.results.set(node, [value]);
  }

  adopt(roots: readonly LazyNode[]): Value[] {
    for (const node of ancestry(roots, (node) => this.results.has(node) || this.boundary.includes(node))) {
      if (!this.results.has(node)) this.results.set(node, this.build(node));
    }
    return roots.map((root) => this.results.get(root)![0]!);
  }

  private build(node: LazyNode): readonly Value[] {
    if (this.boundary.includes(node)) return [this.boundary.enter(node)];
    const recipe = node.recipe!;
    const parents = node.parents.map((parent) => this.results.get(parent)!);
    if (recipe.kind === "deviceCopy") return parents[0]!;
    if (recipe.kind === "oneResult") return [parents[0]![recipe.index]!];
    return this.graph.opAll(
      recipe,
      parents.map((results) => results[0]!),
    );
  }
}
