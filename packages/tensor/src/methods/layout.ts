import { asOp, type Dim, describe, type PadMode, ShapeError } from "@rlx/ir";
import { lazy } from "../lazy/builder.ts";
import { dimOrNode, promote, type TensorLike } from "../operands.ts";
import { type SliceSpec, slice } from "../slices.ts";
import type { Tensor } from "../tensor.ts";
import { type Axes, Reductions } from "./reductions.ts";

/** Ops that rearrange elements. Most cost nothing, as the kernel that uses the result reads through them. */
export abstract class Layout extends Reductions {
  /** The same elements with other dims, one of which may be -1. */
  reshape(dims: readonly Dim[]): Tensor {
    return this.derive(lazy.reshape(this.node, listOnly("reshape", dims)));
  }

  /** Axis `i` of the result is axis `permutation[i]`. Reverses the axes unless told. */
  transpose(permutation?: readonly number[]): Tensor {
    if (permutation !== undefined) listOnly("transpose", permutation, "; swapAxes exchanges two axes");
    return this.derive(lazy.transpose(this.node, permutation));
  }

  /** Exchanges two axes. */
  swapAxes(first: number, second: number): Tensor {
    return this.derive(lazy.swapAxes(this.node, first, second));
  }

  /** Merges the axes from `start` to `end`, both included. */
  flatten(start = 0, end = -1): Tensor {
    return this.derive(lazy.flatten(this.node, start, end));
  }

  /** Drops axes of size 1: all of them unless told. */
  squeeze(axes?: Axes): Tensor {
    return this.derive(lazy.squeeze(this.node, axes));
  }

  /** Inserts axes of size 1, at these places in the result. */
  unsqueeze(axes: Axes): Tensor {
    return this.derive(lazy.unsqueeze(this.node, axes));
  }

  /** Repeats axes of size 1, and adds leading axes, to reach these dims. */
  broadcastTo(dims: readonly Dim[]): Tensor {
    return this.derive(lazy.broadcastTo(this.node, listOnly("broadcastTo", dims)));
  }

  /** `length` elements of an axis. `start` may be a rank-0 integer tensor. */
  narrow(axis: number, start: Dim | Tensor, length: Dim): Tensor {
    return this.derive(lazy.narrow(this.node, axis, dimOrNode(start), length));
  }

  /** One index of an axis, which is dropped. */
  select(axis: number, index: Dim | Tensor): Tensor {
    return this.derive(lazy.select(this.node, axis, dimOrNode(index)));
  }

  /**
   * Takes a spec for each leading axis.
   * @example x.slice(-1, [1, null, 2]) // NumPy's x[-1, 1::2]
   */
  slice(...specs: readonly SliceSpec[]): Tensor {
    return this.derive(asOp("slice", () => slice(this.node, specs)));
  }

  /** Cuts an axis into pieces of the listed sizes, or of one size with a shorter piece last. */
  split(sizes: number | readonly Dim[], axis = 0): Tensor[] {
    return lazy.split(this.node, sizes, axis).map((piece) => this.derive(piece));
  }

  /** Cuts an axis into `count` equal pieces. As in PyTorch, an uneven axis gives a shorter last piece, or fewer. */
  chunk(count: number, axis = 0): Tensor[] {
    return lazy.chunk(this.node, count, axis).map((piece) => this.derive(piece));
  }

  /** Repeats the tensor along each axis. The counts line up with the last axes. */
  tile(repeats: readonly Dim[]): Tensor {
    return this.derive(lazy.tile(this.node, listOnly("tile", repeats)));
  }

  /** Reverses the order along axes: all of them unless told. */
  flip(axes?: Axes): Tensor {
    return this.derive(lazy.flip(this.node, axes));
  }

  /** Moves elements toward the end of an axis, and those that fall off to its front. */
  roll(shift: number | readonly number[], axis?: Axes): Tensor {
    return this.derive(lazy.roll(this.node, shift, axis));
  }

  /** Pads each axis by a `[before, after]` pair, with a value or in the mode `"reflect"`, `"edge"` or `"wrap"`. */
  pad(widths: readonly (readonly [before: Dim, after: Dim])[], fill: TensorLike | PadMode = 0): Tensor {
    // Zeros suit every dtype, bool included.
    if (typeof fill === "string" || Object.is(fill, 0))
      return this.derive(lazy.pad(this.node, widths, fill as PadMode | 0));
    const [x, value] = promote("pad", this.node, fill);
    return this.derive(lazy.pad(x, widths, value));
  }

  /** Zeroes what lies above diagonal `k` of the last two axes. */
  tril(k = 0): Tensor {
    return this.derive(lazy.tril(this.node, k));
  }

  /** Zeroes what lies below diagonal `k` of the last two axes. */
  triu(k = 0): Tensor {
    return this.derive(lazy.triu(this.node, k));
  }
}

/** PyTorch's `x.reshape(-1, 4)` or `x.transpose(0, 1)` would otherwise lose an argument and mean something else. */
function listOnly<Item>(op: string, list: readonly Item[], hint = ""): readonly Item[] {
  if (Array.isArray(list)) return list;
  throw new ShapeError(`${op}: expected one list, such as [1, 0], got ${describe(list)}${hint}`);
}
