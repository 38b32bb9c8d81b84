import { addNodes, compare, floatOp, multiplyNodes, power } from "../arithmetic.ts";
import { lazy } from "../lazy/builder.ts";
import { promote, type TensorLike } from "../operands.ts";
import type { Tensor } from "../tensor.ts";
import { nodeOf } from "./base.ts";
import { Reading } from "./reading.ts";

/** Arithmetic, comparisons and logic. Operands broadcast, and are promoted to one dtype. */
export abstract class Operators extends Reading {
  /** `this + other`. On bool it is `or`. */
  add(other: TensorLike): Tensor {
    return this.derive(addNodes(this.node, other));
  }

  /** `this - other`. */
  sub(other: TensorLike): Tensor {
    return this.derive(lazy.sub(...promote("sub", this.node, other)));
  }

  /** `this * other`. On bool it is `and`. */
  mul(other: TensorLike): Tensor {
    return this.derive(multiplyNodes(this.node, other));
  }

  /** True division, which gives f32 for integers. */
  div(other: TensorLike): Tensor {
    return this.derive(floatOp("div", this.node, other));
  }

  /** Division, rounded down. A zero integer divisor is a fault. */
  floorDiv(other: TensorLike): Tensor {
    return this.derive(lazy.floorDiv(...promote("floorDiv", this.node, other)));
  }

  /** What `floorDiv` leaves over, with the sign of `other`. */
  mod(other: TensorLike): Tensor {
    return this.derive(lazy.mod(...promote("mod", this.node, other)));
  }

  /** `this` to the power `exponent`. */
  pow(exponent: TensorLike): Tensor {
    return this.derive(power(this.node, exponent));
  }

  /** The angle of the point whose y is `this` and whose x is `other`. */
  atan2(other: TensorLike): Tensor {
    return this.derive(floatOp("atan2", this.node, other));
  }

  /** The greater of each pair, or NaN if either is. */
  maximum(other: TensorLike): Tensor {
    return this.derive(lazy.maximum(...promote("maximum", this.node, other)));
  }

  /** The lesser of each pair, or NaN if either is. */
  minimum(other: TensorLike): Tensor {
    return this.derive(lazy.minimum(...promote("minimum", this.node, other)));
  }

  /** Limits the elements to a range, either end of which may be left out. */
  clamp(min?: TensorLike | null, max?: TensorLike | null): Tensor {
    let { node } = this;
    if (min !== undefined && min !== null) node = lazy.clamp(...promote("clamp", node, min));
    if (max !== undefined && max !== null) {
      const [x, limit] = promote("clamp", node, max);
      node = lazy.clamp(x, null, limit);
    }
    return this.derive(node);
  }

  /** Where `this == other`, as bool. */
  eq(other: TensorLike): Tensor {
    return this.derive(compare("eq", this.node, other));
  }

  /** Where `this != other`, as bool. */
  ne(other: TensorLike): Tensor {
    return this.derive(compare("ne", this.node, other));
  }

  /** Where `this < other`, as bool. */
  lt(other: TensorLike): Tensor {
    return this.derive(compare("lt", this.node, other));
  }

  /** Where `this <= other`, as bool. */
  le(other: TensorLike): Tensor {
    return this.derive(compare("le", this.node, other));
  }

  /** Where `this > other`, as bool. */
  gt(other: TensorLike): Tensor {
    return this.derive(compare("gt", this.node, other));
  }

  /** Where `this >= other`, as bool. */
  ge(other: TensorLike): Tensor {
    return this.derive(compare("ge", this.node, other));
  }

  /** Logical on bool, and bitwise on integers. */
  and(other: TensorLike): Tensor {
    return this.derive(lazy.and(...promote("and", this.node, other)));
  }

  /** Logical on bool, and bitwise on integers. */
  or(other: TensorLike): Tensor {
    return this.derive(lazy.or(...promote("or", this.node, other)));
  }

  /** Logical on bool, and bitwise on integers. */
  xor(other: TensorLike): Tensor {
    return this.derive(lazy.xor(...promote("xor", this.node, other)));
  }

  /** Logical on bool, and bitwise on integers. */
  not(): Tensor {
    return this.derive(lazy.not(this.node));
  }

  /** `this << other`. */
  shiftLeft(other: TensorLike): Tensor {
    return this.derive(lazy.shiftLeft(...promote("shiftLeft", this.node, other)));
  }

  /** `this >> other`, keeping the sign. */
  shiftRight(other: TensorLike): Tensor {
    return this.derive(lazy.shiftRight(...promote("shiftRight", this.node, other)));
  }

  /** `value` where the bool mask is true. */
  maskedFill(mask: Tensor, value: TensorLike): Tensor {
    const [x, fill] = promote("maskedFill", this.node, value);
    return this.derive(lazy.maskedFill(x, nodeOf("maskedFill", mask), fill));
  }
}
