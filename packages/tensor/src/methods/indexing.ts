import type { Dim, DType, ScatterReduction } from "@rlx/ir";
import { lazy, varying } from "../lazy/builder.ts";
import { dimOrNode, isLiteral, promote, type TensorLike } from "../operands.ts";
import { compress, maskedSelect, nonzero, type Selection } from "../selection.ts";
import type { Tensor } from "../tensor.ts";
import { nodeOf } from "./base.ts";
import { Layout } from "./layout.ts";

/** Reading and writing by index. A negative index counts from the end, and one out of range is a fault. */
export abstract class Indexing extends Layout {
  /** NumPy's `take`: the indices' axes replace `axis`. */
  gather(indices: Tensor, axis = 0): Tensor {
    return this.derive(lazy.gather(this.node, nodeOf("gather", indices), axis));
  }

  /** `gather`, with PyTorch's name and order of arguments. */
  indexSelect(axis: number, indices: Tensor): Tensor {
    return this.derive(lazy.indexSelect(this.node, axis, nodeOf("indexSelect", indices)));
  }

  /** Each index replaces its own coordinate on `axis`. The result has the indices' shape. */
  gatherElements(indices: Tensor, axis = 0): Tensor {
    return this.derive(lazy.gatherElements(this.node, nodeOf("gatherElements", indices), axis));
  }

  /** The last axis of `indices` holds coordinates into the axes after the first `batchDims`. */
  gatherNd(indices: Tensor, batchDims = 0): Tensor {
    return this.derive(lazy.gatherNd(this.node, nodeOf("gatherNd", indices), batchDims));
  }

  /** A copy with `updates` written where `gatherElements` would read. Without a reduction, the last write wins. */
  scatterElements(indices: Tensor, updates: TensorLike, axis = 0, reduction: ScatterReduction = "none"): Tensor {
    const places = nodeOf("scatterElements", indices);
    const [data, given] = promote("scatterElements", this.node, updates);
    const values = isLiteral(updates) ? lazy.expand(given, places.shape.dims) : given;
    return this.derive(lazy.scatterElements(data, places, values, axis, reduction));
  }

  /** A copy with `updates` written where `gatherNd` would read. Without a reduction, the last write wins. */
  scatterNd(indices: Tensor, updates: Tensor, reduction: ScatterReduction = "none"): Tensor {
    const [data, values] = promote("scatterNd", this.node, updates);
    return this.derive(lazy.scatterNd(data, nodeOf("scatterNd", indices), values, reduction));
  }

  /** Adds a last axis of `depth` that is 1 at each index and 0 elsewhere. */
  oneHot(depth: Dim, dtype: DType = "f32"): Tensor {
    return this.derive(lazy.oneHot(this.node, depth, dtype));
  }

  /** A copy with `update` written along an axis from `start`, which may be a rank-0 integer tensor. */
  updateSlice(update: Tensor, axis: number, start: Dim | Tensor): Tensor {
    const [x, values] = promote("updateSlice", this.node, update);
    return this.derive(varying.updateSlice(x, values, axis, dimOrNode(start)));
  }

  /** The i64 coordinates of the elements that are not zero, a row for each. It reads their count, so it cannot be traced. */
  nonzero(): Tensor {
    return this.selectNow(nonzero(this.node));
  }

  /** The elements where a bool mask is true, as a vector. The two broadcast. It cannot be traced. */
  maskedSelect(mask: Tensor): Tensor {
    return this.selectNow(maskedSelect(this.node, nodeOf("maskedSelect", mask)));
  }

  /** The slices of an axis for which a bool vector is true: NumPy's `x[mask]` on axis 0. It cannot be traced. */
  compress(mask: Tensor, axis = 0): Tensor {
    return this.selectNow(compress(this.node, nodeOf("compress", mask), axis));
  }

  /** `nonzero` for any device. */
  async nonzeroAsync(): Promise<Tensor> {
    return this.selectLater(nonzero(this.node));
  }

  /** `maskedSelect` for any device. */
  async maskedSelectAsync(mask: Tensor): Promise<Tensor> {
    return this.selectLater(maskedSelect(this.node, nodeOf("maskedSelect", mask)));
  }

  /** `compress` for any device. */
  async compressAsync(mask: Tensor, axis = 0): Promise<Tensor> {
    return this.selectLater(compress(this.node, nodeOf("compress", mask), axis));
  }

  private selectNow({ count, take }: Selection): Tensor {
    return this.derive(take(this.derive(count).item()));
  }

  private async selectLater({ count, take }: Selection): Promise<Tensor> {
    return this.derive(take(await this.derive(count).itemAsync()));
  }
}
