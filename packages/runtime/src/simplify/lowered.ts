import type { Node, Op, PrimitiveOp, Shape } from "@rlx/ir";

/** A primitive, or a composite that the device wants whole. */
export type LoweredOp = PrimitiveOp | Extract<Op, { kind: "attention" }>;

/** A node of the simplified graph, and its one result. */
export interface Lowered {
  /** Dense, in topological order. */
  readonly id: number;
  readonly op: LoweredOp;
  readonly inputs: readonly Lowered[];
  readonly shape: Shape;
  /** The node of the user's graph that it came from. */
  readonly origin: Node;
}

export interface LoweredGraph {
  /** Every input and param, and all else that an output needs. */
  readonly values: readonly Lowered[];
  readonly outputs: readonly Lowered[];
}

const VIEW_KINDS = ["reshape", "transpose", "expand", "slice", "windows"] as const;
const VIEWS: ReadonlySet<string> = new Set(VIEW_KINDS);

export type ViewOp = Extract<LoweredOp, { kind: (typeof VIEW_KINDS)[number] }>;

/** A view only changes which element is read. */
export const isView = (op: LoweredOp): op is ViewOp => VIEWS.has(op.kind);
