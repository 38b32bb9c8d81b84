import type { Builder } from "../builder/builder.ts";
import type { Axes, Literal } from "../builder/core.ts";
import { describe, ShapeError } from "../errors.ts";
import * as attribute from "../ops/attributes.ts";
import { exceeds, requirePerAxis, requireRankAtLeast, resolveAxis } from "../ops/checks.ts";
import type { Composite, Composites, Operand } from "../ops/definition.ts";
import { paddedShape } from "../primitives/layout.ts";
import { type Dim, dims } from "../types/dims.ts";
import { formatShape } from "../types/shape.ts";
import { IndexBuilder } from "./indexing.ts";
import { indicesAlong } from "./statistics.ts";

/** Where padding comes from: a mirror image that leaves out the edge, the edge itself, or the other end. */
export type PadMode = "reflect" | "edge" | "wrap";

/** Ops that act at the ends of an axis, or along a diagonal. */
export interface BorderOps {
  /** Pads with the input's own elements. */
  extend: { mode: PadMode; before: readonly Dim[]; after: readonly Dim[] };
  roll: { axis: number; shift: number };
  tril: { diagonal: number };
  triu: { diagonal: number };
}

/** The `width` elements that go before or after an axis. */
function border(
  g: Builder<Operand>,
  x: Operand,
  mode: PadMode,
  axis: number,
  side: "before" | "after",
  width: Dim,
): Operand {
  const size = x.shape.dims[axis]!;
  const isBefore = side === "before";
  switch (mode) {
    case "edge":
      return g.expand(g.narrow(x, axis, isBefore ? 0 : -1, 1), x.shape.dims.with(axis, width));
    case "wrap":
      return g.narrow(x, axis, isBefore ? dims.sub(size, width) : 0, width);
    case "reflect":
      return g.reverse(g.narrow(x, axis, isBefore ? 1 : dims.sub(size, dims.add(width, 1)), width), axis);
  }
}

/** The length that an axis needs to supply `width` elements of padding. */
function lengthNeeded(mode: PadMode, width: Dim): Dim {
  if (width === 0) return 0;
  return mode === "edge" ? 1 : mode === "wrap" ? width : dims.add(width, 1);
}

function triangle(keeps: "le" | "ge"): Composite<{ diagonal: number }> {
  return {
    attributes: { diagonal: attribute.integer },
    arity: 1,
    infer: ([x]) => {
      requireRankAtLeast(x, 2);
      return x;
    },
    decompose: (g, [x], { diagonal }) => {
      const { rank } = x.shape;
      const diagonals = g.sub(indicesAlong(g, x.shape, rank - 1), indicesAlong(g, x.shape, rank - 2));
      const limit = g.constant(Math.min(Math.max(diagonal, -(2 ** 31)), 2 ** 31 - 1), "i32");
      return g.where(g[keeps](diagonals, limit), x, g.like(x, 0));
    },
  };
}

export const borderOps: Composites<BorderOps> = {
  extend: {
    attributes: { mode: attribute.oneOf("reflect", "edge", "wrap"), before: attribute.sizes, after: attribute.sizes },
    arity: 1,
    infer: ([x], { mode, before, after }) => {
      const result = paddedShape(x, before, after);
      for (const [axis, size] of x.dims.entries()) {
        const width = [before[axis]!, after[axis]!].find((each) => exceeds(lengthNeeded(mode, each), size));
        if (width !== undefined) {
          const needed = `at least ${lengthNeeded(mode, width)} elements on axis ${axis}`;
          throw new ShapeError(`${mode} padding of ${width} needs ${needed}, got ${formatShape(x)}`);
        }
      }
      return result;
    },
    decompose: (g, [x], op) =>
      x.shape.dims.reduce((inner: Operand, _, axis) => {
        const [before, after] = (["before", "after"] as const).map((side) =>
          op[side][axis] === 0 ? [] : [border(g, inner, op.mode, axis, side, op[side][axis]!)],
        );
        const parts = [...before!, inner, ...after!];
        return parts.length > 1 ? g.concat(parts, axis) : inner;
      }, x),
  },

  roll: {
    attributes: { axis: attribute.integer, shift: attribute.integer },
    arity: 1,
    infer: ([x], { axis }) => {
      resolveAxis(axis, x);
      return x;
    },
    decompose: (g, [x], { shift, ...op }) => {
      const axis = resolveAxis(op.axis, x.shape);
      const size = x.shape.dims[axis]!;
      if (typeof size === "number") {
        const moved = size === 0 ? 0 : ((shift % size) + size) % size;
        return moved === 0 ? x : g.concat(g.split(x, [size - moved, moved], axis).reverse(), axis);
      }
      const places = g.sub(g.cast(indicesAlong(g, x.shape, axis), "i64"), g.constant(shift, "i64"));
      return g.op({ kind: "gatherAlong", axes: [axis] }, [x, g.cast(g.mod(places, g.dimension(size, "i64")), "i32")]);
    },
  },

  tril: triangle("le"),
  triu: triangle("ge"),
};

export abstract class BorderBuilder<V extends Operand> extends IndexBuilder<V> {
  /**
   * Pads each axis by a `[before, after]` pair, with a value or with the tensor's own elements.
   * @example g.pad(x, [[0, 0], [1, 2]], "reflect")
   */
  pad(x: V, widths: readonly (readonly [before: Dim, after: Dim])[], fill: V | Literal | PadMode = 0): V {
    return this.named("pad", x, () => {
      requirePerAxis(widths, x.shape, "the list of [before, after] pairs");
      const odd = widths.findIndex((pair) => !Array.isArray(pair) || pair.length !== 2);
      if (odd >= 0) throw new ShapeError(`axis ${odd} needs a [before, after] pair, got ${describe(widths[odd])}`);
      const before = widths.map((pair) => pair[0]);
      const after = widths.map((pair) => pair[1]);
      if (typeof fill === "string") return this.op({ kind: "extend", mode: fill, before, after }, [x]);
      return this.op({ kind: "pad", before, after }, [x, this.like(x, fill)]);
    });
  }

  /** Moves elements toward the end of axes, and those that fall off to the front. With no axis, rolls the flat data. */
  roll(x: V, shift: number | readonly number[], axes?: Axes<V>): V {
    return this.named("roll", x, () => {
      if (axes === undefined) return this.reshape(this.roll(this.flatten(x), shift, 0), x.shape.dims);
      const [shifts, along] = [this.listFrom<number>(shift), this.listFrom<number>(axes)];
      if (shifts.length !== along.length) {
        throw new ShapeError(`each axis needs one shift, got the shifts ${describe(shifts)} for ${describe(along)}`);
      }
      return along.reduce(
        (rolled, axis, n) => this.op({ kind: "roll", axis: this.axisOf(x, axis), shift: shifts[n]! }, [rolled]),
        x,
      );
    });
  }

  /** Zeroes what lies above a diagonal of the last two axes. The main diagonal is 0, and those above it are positive. */
  tril(x: V, diagonal = 0): V {
    return this.op({ kind: "tril", diagonal }, [x]);
  }

  /** Zeroes what lies below a diagonal of the last two axes. The main diagonal is 0, and those above it are positive. */
  triu(x: V, diagonal = 0): V {
    return this.op({ kind: "triu", diagonal }, [x]);
  }
}
