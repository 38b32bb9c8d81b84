import type { Dim, Drawing, DType, Graph, StoredTensor } from "@rlx/ir";
import { drawPlan } from "./drawing.ts";
import type { Kernel } from "./kernel.ts";
import { printPlan } from "./print.ts";

export type BufferRole =
  | { readonly kind: "input" | "param"; readonly name: string }
  | { readonly kind: "constant"; readonly tensor: StoredTensor }
  | { readonly kind: "result" | "temporary" };

/** A row-major tensor in memory. */
export type PlanBuffer<Size extends Dim = number> = BufferRole & {
  readonly dtype: DType;
  readonly dims: readonly Size[];
};

export type PlanParts<Size extends Dim> = Omit<Plan<Size>, "toString" | "drawing" | "reuses" | "patterns"> &
  Partial<Pick<Plan<Size>, "reuses" | "patterns">>;

/** What a graph compiles to: buffers, and the kernels that fill them. */
export class Plan<Size extends Dim = Dim> {
  /** The graph as the user wrote it. */
  readonly source: Graph;
  /** The value of each symbol, once a run has bound them. */
  readonly sizes: ReadonlyMap<string, number>;
  readonly buffers: readonly PlanBuffer<Size>[];
  /** The buffers that a run is given: the graph's inputs and params in their order, then what the runtime adds. */
  readonly arguments: readonly number[];
  /** A buffer for each output. They are all different, and none is an argument. */
  readonly results: readonly number[];
  /** In the order in which they run. Several may each write a part of one buffer. */
  readonly kernels: readonly Kernel<Size>[];
  /**
   * For some results, a donated argument whose memory the result may take. A device may ignore this. Where one
   * map or epilogue uses both, it must read all that a point needs before it writes there, and visit each point once.
   */
  readonly reuses: ReadonlyMap<number, number>;
  /** A number for each kernel. Kernels with the same one differ only in their buffers, and can be prepared once. */
  readonly patterns: readonly number[];

  constructor(parts: PlanParts<Size>) {
    this.source = parts.source;
    this.sizes = parts.sizes;
    this.buffers = parts.buffers;
    this.arguments = parts.arguments;
    this.results = parts.results;
    this.kernels = parts.kernels;
    this.patterns = parts.patterns ?? [...parts.kernels.keys()];
    this.reuses = parts.reuses ?? new Map();
  }

  /** The kernels, what each fused, and the memory that a run needs. */
  toString(): string {
    return printPlan(this);
  }

  /** What `toDot` draws. */
  drawing(): Drawing {
    return drawPlan(this);
  }
}
