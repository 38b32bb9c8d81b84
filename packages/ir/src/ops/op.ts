import { type CustomOps, customOps } from "../composites/custom.ts";
import { type ElementwiseOps, elementwiseOps } from "../primitives/elementwise.ts";
import { type IndexingOps, indexingOps } from "../primitives/indexing.ts";
import { type LayoutOps, layoutOps } from "../primitives/layout.ts";
import { type MatmulOps, matmulOps } from "../primitives/matmul.ts";
import { type ReductionOps, reductionOps } from "../primitives/reductions.ts";
import { type SourceOps, sourceOps } from "../primitives/sources.ts";
import type { Composites, OpsOf, Primitives } from "./definition.ts";

interface PrimitiveFamilies extends SourceOps, ElementwiseOps, LayoutOps, ReductionOps, MatmulOps, IndexingOps {}

interface CompositeFamilies extends CustomOps {}

export const primitives: Primitives<PrimitiveFamilies> = {
  ...sourceOps,
  ...elementwiseOps,
  ...layoutOps,
  ...reductionOps,
  ...matmulOps,
  ...indexingOps,
};

export const composites: Composites<CompositeFamilies> = {
  ...customOps,
};

/** An op that every device implements. */
export type PrimitiveOp = OpsOf<PrimitiveFamilies>;

/** A primitive that works element by element on broadcast operands. */
export type ElementwiseOp = OpsOf<ElementwiseOps>;

/** The `kind` of an elementwise primitive. */
export type ElementwiseKind = ElementwiseOp["kind"];

/** An op that `decompose` turns into other ops. */
export type CompositeOp = OpsOf<CompositeFamilies>;

/** What a node does: a `kind` and that kind's attributes, such as `{ kind: "gather", axis: 0 }`. */
export type Op = PrimitiveOp | CompositeOp;

/** The op of one kind, such as `OpOfKind<"slice">`. */
export type OpOfKind<Kind extends Op["kind"]> = Extract<Op, { kind: Kind }>;

/** Whether devices implement the op themselves. */
export function isPrimitive(op: Op): op is PrimitiveOp {
  return Object.hasOwn(primitives, op.kind);
}

/** Whether the op is an elementwise primitive. */
export function isElementwise(op: Op): op is ElementwiseOp {
  return Object.hasOwn(elementwiseOps, op.kind);
}

/** What to call the op in errors and drawings. */
export function opName(op: Op): string {
  return op.kind === "custom" ? op.definition.name : op.kind;
}
