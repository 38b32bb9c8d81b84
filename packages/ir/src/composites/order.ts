import type { Axis } from "../builder/core.ts";
import * as attribute from "../ops/attributes.ts";
import { resolveAxis } from "../ops/checks.ts";
import type { Composites, Operand } from "../ops/definition.ts";
import { leadingShape } from "../primitives/reductions.ts";
import type { Dim } from "../types/dims.ts";
import { withDType } from "../types/shape.ts";
import { StatisticBuilder } from "./statistics.ts";

/** Sorting, which picks values in the order that `argsort` gives. */
export interface OrderOps {
  sort: { axis: number; descending: boolean };
  /** Has two results: the values and their i64 indices. */
  topk: { axis: number; count: Dim; descending: boolean };
}

export const orderOps: Composites<OrderOps> = {
  sort: {
    attributes: { axis: attribute.integer, descending: attribute.flag },
    arity: 1,
    infer: ([x], { axis }) => {
      resolveAxis(axis, x);
      return x;
    },
    decompose: (g, [x], { axis, descending }) => g.topk(x, x.shape.dims.at(axis)!, axis, descending).values,
  },
  topk: {
    attributes: { axis: attribute.integer, count: attribute.size, descending: attribute.flag },
    arity: 1,
    infer: ([x], { axis, count }) => {
      const values = leadingShape(x, axis, count, x.dtype);
      return [values, withDType(values, "i64")];
    },
    decompose: (g, [x], { count, descending, ...op }) => {
      const axis = resolveAxis(op.axis, x.shape);
      const indices = g.op({ kind: "argsort", axis, count, descending }, [x]);
      return [g.op({ kind: "gatherAlong", axes: [axis] }, [x, g.cast(indices, "i32")]), indices];
    },
  },
};

/** The order is stable, NaN is largest, and -0 equals 0. */
export abstract class OrderBuilder<V extends Operand> extends StatisticBuilder<V> {
  /** The elements in order along an axis. */
  sort(x: V, axis: Axis<V> = -1, descending = false): V {
    return this.named("sort", x, () => this.op({ kind: "sort", axis: this.axisOf(x, axis), descending }, [x]));
  }

  /** The i64 indices that put an axis in order. */
  argsort(x: V, axis: Axis<V> = -1, descending = false): V {
    return this.named("argsort", x, () => {
      const along = this.axisOf(x, axis);
      return this.op({ kind: "argsort", axis: along, count: x.shape.dims[along]!, descending }, [x]);
    });
  }

  /** The `count` largest elements along an axis, largest first, or else the smallest, with their i64 indices. */
  topk(x: V, count: Dim, axis: Axis<V> = -1, largest = true): { values: V; indices: V } {
    return this.named("topk", x, () => {
      const [values, indices] = this.opAll({ kind: "topk", axis: this.axisOf(x, axis), count, descending: largest }, [
        x,
      ]);
      return { values: values!, indices: indices! };
    });
  }
}
