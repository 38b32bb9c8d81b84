import { combiner, type DType, isFloat } from "@rlx/ir";
import type { Builder, Vector } from "../vector/builder.ts";
import { constantElements } from "./lanes.ts";
import { type Extreme, extreme, withNaNWhere } from "./ordering.ts";

export interface Accumulator {
  readonly identity: Vector;
  /** `a` is the running value. The result is neither rounded to a half nor wrapped to a narrow integer. */
  combine(a: Vector, b: Vector): Vector;
}

/** How a reduction folds lanes. NaN propagates; `max` and `min` may give either of two zeros. */
export function accumulator(k: Builder, reduction: "sum" | "prod" | Extreme, dtype: DType): Accumulator {
  return {
    identity: constantElements(k, dtype, combiner(reduction, dtype).identity),
    combine(a, b) {
      if (reduction === "sum") return k.add(a, b);
      if (reduction === "prod") return k.mul(a, b);
      if (!isFloat(dtype)) return extreme(k, reduction, dtype, a, b);
      // The operation keeps a NaN in `a` by itself, and the test of `b` is off the chain of dependencies.
      return withNaNWhere(k, k.op(reduction, b, a), k.compare("ne", b, b));
    },
  };
}
