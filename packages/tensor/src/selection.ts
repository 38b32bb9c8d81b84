import { asOp, broadcastDims, DTypeError, formatShape, RlxError, ShapeError } from "@rlx/ir";
import { lazy } from "./lazy/builder.ts";
import type { LazyNode } from "./lazy/node.ts";
import { readable } from "./lazy/stand-ins.ts";

/** An op whose result's size depends on data: `count` is read, and then `take` builds the result. */
export interface Selection {
  readonly count: LazyNode;
  take(count: number): LazyNode;
}

export function nonzero(x: LazyNode): Selection {
  const sizes = x.shape.dims;
  return selectPlaces("nonzero", lazy.flatten(lazy.cast(x, "bool")), (places) => {
    const coordinates: LazyNode[] = [];
    let rest = places;
    for (const size of sizes.toReversed()) {
      const divisor = lazy.dimension(size || 1);
      coordinates.unshift(lazy.rem(rest, divisor));
      rest = lazy.div(rest, divisor);
    }
    if (sizes.length === 0) return lazy.full([places.shape.dims[0]!, 0], 0, "i64");
    return lazy.cast(lazy.stack(coordinates, 1), "i64");
  });
}

export function maskedSelect(x: LazyNode, mask: LazyNode): Selection {
  const sizes = broadcastDims(x.shape.dims, mask.shape.dims);
  if (!sizes)
    throw new ShapeError(
      `maskedSelect: ${formatShape(x.shape)} and the mask ${formatShape(mask.shape)} do not broadcast`,
    );
  const flatten = (node: LazyNode): LazyNode => lazy.flatten(lazy.expand(node, sizes));
  return selectPlaces("maskedSelect", flatten(mask), (places) => lazy.gather(flatten(x), places));
}

export function compress(x: LazyNode, mask: LazyNode, axis: number): Selection {
  if (mask.shape.rank !== 1 || mask.shape.dims[0] !== x.shape.dims.at(axis)) {
    throw new ShapeError(
      `compress: the mask ${formatShape(mask.shape)} must be as long as axis ${axis} of ${formatShape(x.shape)}`,
    );
  }
  return selectPlaces("compress", mask, (places) => asOp("compress", () => lazy.gather(x, places, axis)));
}

/** Gives `use` the i32 places at which a bool vector is true. */
function selectPlaces(op: string, mask: LazyNode, use: (places: LazyNode) => LazyNode): Selection {
  if (mask.shape.dtype !== "bool") throw new DTypeError(`${op}: the mask must be bool, got ${mask.shape.dtype}`);
  if (readable(mask).isTraced) {
    throw new RlxError(`${op}: its result's size depends on data, so it cannot be traced; where and maskedFill can`);
  }
  const ones = lazy.cast(mask, "i32");
  return {
    count: lazy.sum(ones),
    take(count) {
      // Each true place writes itself to its rank, from 1 up. The others all write to slot 0, which is dropped.
      const slots = lazy.mul(lazy.cumsum(ones, 0), ones);
      const filled = lazy.scatterElements(lazy.full([count + 1], 0, "i32"), slots, lazy.iota(mask.shape.dims[0]!));
      return use(lazy.narrow(filled, 0, 1, count));
    },
  };
}
