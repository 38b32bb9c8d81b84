import { asOp, type DType, type Literal, type Shape, shape, storageClass, toScalar, writeScalar } from "@rlx/ir";
import { LruCache } from "@rlx/runtime";
import { Contents } from "./contents.ts";
import { LazyNode } from "./node.ts";

const SCALARS_PER_DTYPE = 256;

/** Reusing a scalar's contents saves an array and an upload. */
const recentScalars = new Map<DType, { readonly shape: Shape; readonly byValue: LruCache<Literal | "-0", Contents> }>();

/** A scalar as rank-0 data. Unlike a literal, it can change without a new compilation. */
export function scalarNode(op: string, value: Literal, dtype: DType): LazyNode {
  let recent = recentScalars.get(dtype);
  if (!recent) {
    recent = { shape: asOp(op, () => shape([], dtype)), byValue: new LruCache(SCALARS_PER_DTYPE) };
    recentScalars.set(dtype, recent);
  }
  const contents = recent.byValue.obtain(Object.is(value, -0) ? "-0" : value, () => {
    const storage = new (storageClass(dtype))(1);
    writeScalar(
      storage,
      dtype,
      0,
      asOp(op, () => toScalar(value, dtype)),
    );
    return Contents.fromHost({ dtype, shape: [], storage });
  });
  // Each use gets its own node, or a graph's structure would depend on which of its scalars happen to be equal.
  return LazyNode.holding(recent.shape, contents);
}
