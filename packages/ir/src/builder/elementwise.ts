import { broadcastPair } from "../ops/checks.ts";
import type { Operand } from "../ops/definition.ts";
import type { Dim } from "../types/dims.ts";
import { isInteger } from "../types/dtype.ts";
import { CoreBuilder, shapeOf } from "./core.ts";

/** The elementwise primitives. Operands broadcast, and have one dtype. */
export abstract class ElementwiseBuilder<V extends Operand> extends CoreBuilder<V> {
  /** `-x`. Integers wrap. */
  neg(x: V): V {
    return this.op({ kind: "neg" }, [x]);
  }

  /** `|x|`. The least signed integer wraps to itself. */
  abs(x: V): V {
    return this.op({ kind: "abs" }, [x]);
  }

  /** The square root. */
  sqrt(x: V): V {
    return this.op({ kind: "sqrt" }, [x]);
  }

  /** `e^x`. */
  exp(x: V): V {
    return this.op({ kind: "exp" }, [x]);
  }

  /** `e^x - 1`, accurate near zero. */
  expm1(x: V): V {
    return this.op({ kind: "expm1" }, [x]);
  }

  /** The natural logarithm. */
  log(x: V): V {
    return this.op({ kind: "log" }, [x]);
  }

  /** `log(1 + x)`, accurate near zero. */
  log1p(x: V): V {
    return this.op({ kind: "log1p" }, [x]);
  }

  /** The sine of an angle in radians. */
  sin(x: V): V {
    return this.op({ kind: "sin" }, [x]);
  }

  /** The cosine of an angle in radians. */
  cos(x: V): V {
    return this.op({ kind: "cos" }, [x]);
  }

  /** The hyperbolic tangent. */
  tanh(x: V): V {
    return this.op({ kind: "tanh" }, [x]);
  }

  /** The error function. */
  erf(x: V): V {
    return this.op({ kind: "erf" }, [x]);
  }

  /** Logical on bool, and bitwise on integers. */
  not(x: V): V {
    return this.op({ kind: "not" }, [x]);
  }

  /** Rounds down. Integers pass through. */
  floor(x: V): V {
    return this.#rounded("floor", x);
  }

  /** Rounds up. Integers pass through. */
  ceil(x: V): V {
    return this.#rounded("ceil", x);
  }

  /** Rounds to the nearest whole number, with ties to even. Integers pass through. */
  round(x: V): V {
    return this.#rounded("round", x);
  }

  /** `a + b`. */
  add(a: V, b: V): V {
    return this.op({ kind: "add" }, [a, b]);
  }

  /** `a - b`. */
  sub(a: V, b: V): V {
    return this.op({ kind: "sub" }, [a, b]);
  }

  /** `a * b`. */
  mul(a: V, b: V): V {
    return this.op({ kind: "mul" }, [a, b]);
  }

  /** `a / b`. Integers truncate, and a zero integer divisor is a fault. */
  div(a: V, b: V): V {
    return this.op({ kind: "div" }, [a, b]);
  }

  /** What `div` leaves over, with the sign of `a`. `mod` has the sign of `b`. */
  rem(a: V, b: V): V {
    return this.op({ kind: "rem" }, [a, b]);
  }

  /** `a^b`. On integers a negative exponent gives 0, unless `a` is 1 or -1. */
  pow(a: V, b: V): V {
    return this.op({ kind: "pow" }, [a, b]);
  }

  /** The angle of the point whose y is `a` and whose x is `b`. */
  atan2(a: V, b: V): V {
    return this.op({ kind: "atan2" }, [a, b]);
  }

  /** The greater operand, or NaN if either is. */
  maximum(a: V, b: V): V {
    return this.op({ kind: "maximum" }, [a, b]);
  }

  /** The lesser operand, or NaN if either is. */
  minimum(a: V, b: V): V {
    return this.op({ kind: "minimum" }, [a, b]);
  }

  /** Logical on bool, and bitwise on integers. */
  and(a: V, b: V): V {
    return this.op({ kind: "and" }, [a, b]);
  }

  /** Logical on bool, and bitwise on integers. */
  or(a: V, b: V): V {
    return this.op({ kind: "or" }, [a, b]);
  }

  /** Logical on bool, and bitwise on integers. */
  xor(a: V, b: V): V {
    return this.op({ kind: "xor" }, [a, b]);
  }

  /** `a << b`. A count that is negative, or not below the width, gives 0. */
  shiftLeft(a: V, b: V): V {
    return this.op({ kind: "shiftLeft" }, [a, b]);
  }

  /** `a >> b`, keeping the sign. A count that is negative, or not below the width, shifts every bit out. */
  shiftRight(a: V, b: V): V {
    return this.op({ kind: "shiftRight" }, [a, b]);
  }

  /** `a == b`, as bool. */
  eq(a: V, b: V): V {
    return this.op({ kind: "eq" }, [a, b]);
  }

  /** `a != b`, as bool. */
  ne(a: V, b: V): V {
    return this.op({ kind: "ne" }, [a, b]);
  }

  /** `a < b`, as bool. */
  lt(a: V, b: V): V {
    return this.op({ kind: "lt" }, [a, b]);
  }

  /** `a <= b`, as bool. */
  le(a: V, b: V): V {
    return this.op({ kind: "le" }, [a, b]);
  }

  /** `a > b`, as bool. */
  gt(a: V, b: V): V {
    return this.#mirrored("gt", "lt", a, b);
  }

  /** `a >= b`, as bool. */
  ge(a: V, b: V): V {
    return this.#mirrored("ge", "le", a, b);
  }

  /** `a` where the condition holds, and `b` elsewhere. */
  where(condition: V, a: V, b: V): V {
    return this.op({ kind: "where" }, [condition, a, b]);
  }

  /** Integers as i32. One outside `[low, high]` is a fault, whose message starts with `what`. */
  bounded(x: V, low: Dim, high: Dim, what: string): V {
    return this.op({ kind: "bounded", low, high, what }, [x]);
  }

  #mirrored(name: string, kind: "lt" | "le", a: V, b: V): V {
    return this.named(name, a, () => {
      // Checked here so that an error lists the operands in the caller's order.
      broadcastPair(a.shape, shapeOf(b), "any");
      return this.op({ kind }, [b, a]);
    });
  }

  #rounded(kind: "floor" | "ceil" | "round", x: V): V {
    return this.named(kind, x, () => (isInteger(x.shape.dtype) ? x : this.op({ kind }, [x])));
  }
}
