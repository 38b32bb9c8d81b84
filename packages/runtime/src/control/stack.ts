import { allocate, type Dim, dims, Graph, type Shape, shape } from "@rlx/ir";
import type { DeviceTensor, Executable } from "../device.ts";
import type { Sizes } from "../routine.ts";
import type { Compiler } from "./loops.ts";
import { call, type Task } from "./task.ts";

/** How many pieces one run joins. Each element is copied once for each level of that tree. */
const FAN_IN = 32;

/** Joins the slices that a scan gives for one result. They come one or several at a time, along a leading axis. */
export class Stacker {
  private readonly compiler: Compiler;
  private readonly slice: Shape;
  private readonly reverse: boolean;
  /** By the lengths of the pieces. */
  private readonly joins = new Map<string, Executable>();

  constructor(compiler: Compiler, stacked: Shape, sizes: Sizes, reverse: boolean) {
    this.compiler = compiler;
    this.slice = shape(
      stacked.dims.slice(1).map((dim: Dim) => dims.evaluate(dim, sizes)),
      stacked.dtype,
    );
    this.reverse = reverse;
  }

  /** Adds a slice to the pieces so far, and joins the latest whenever a whole group is of one length. */
  *push(pieces: DeviceTensor[], slice: DeviceTensor): Task<void> {
    pieces.push(slice);
    while (pieces.at(-FAN_IN)?.shape[0] === pieces.at(-1)!.shape[0]) {
      pieces.push(yield* this.join(pieces.splice(-FAN_IN)));
    }
  }

  *finish(pieces: DeviceTensor[]): Task<DeviceTensor> {
    const { dtype, dims: own } = this.slice;
    if (pieces.length === 0) return this.compiler.device.upload(allocate(dtype, [0, ...(own as number[])]), "shared");
    return pieces.length === 1 ? pieces[0]! : yield* this.join(pieces);
  }

  close(): void {
    for (const join of this.joins.values()) join.close?.();
    this.joins.clear();
  }

  private *join(pieces: DeviceTensor[]): Task<DeviceTensor> {
    if (this.reverse) pieces.reverse();
    const key = String(pieces.map((piece) => piece.shape[0]));
    if (!this.joins.has(key)) {
      const g = new Graph("stack");
      g.setOutputs([g.concat(pieces.map((piece, i) => g.input(String(i), shape(piece.shape, piece.dtype))))]);
      this.joins.set(key, this.compiler.compile(g).prepare(new Map()));
    }
    return (yield* call(this.joins.get(key)!, pieces))[0]!;
  }
}
