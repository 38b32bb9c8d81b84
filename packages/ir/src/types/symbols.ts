import { DTypeError, ShapeError } from "../errors.ts";
import { dims } from "./dims.ts";
import type { DType } from "./dtype.ts";
import { formatShape, type Shape } from "./shape.ts";

/** Checks actual tensors against declared inputs and params, pair by pair, and finds the size of each symbol. */
export function bindSymbols(
  declared: readonly { readonly name: string; readonly shape: Shape }[],
  actual: readonly { readonly dtype: DType; readonly shape: readonly number[] }[],
): Map<string, number> {
  if (declared.length !== actual.length) {
    throw new ShapeError(`expected ${declared.length} inputs and params, got ${actual.length}`);
  }
  const mismatch = (index: number): string => {
    const { name, shape } = declared[index]!;
    const got = { dtype: actual[index]!.dtype, dims: actual[index]!.shape };
    return `"${name}" must be ${formatShape(shape)}, got ${formatShape(got)}`;
  };

  const sizes = new Map<string, number>();
  let hasDerivedDims = false;
  for (let index = 0; index < declared.length; index++) {
    const { name, shape } = declared[index]!;
    const tensor = actual[index]!;
    if (tensor.dtype !== shape.dtype) throw new DTypeError(mismatch(index));
    if (tensor.shape.length !== shape.rank) throw new ShapeError(mismatch(index));
    for (let axis = 0; axis < shape.rank; axis++) {
      const dim = shape.dims[axis]!;
      const size = tensor.shape[axis]!;
      if (typeof dim === "object") hasDerivedDims = true;
      else if (typeof dim === "number") {
        if (dim !== size) throw new ShapeError(mismatch(index));
      } else if (!sizes.has(dim)) sizes.set(dim, size);
      else if (sizes.get(dim) !== size) {
        const first = declared.find((other) => other.shape.dims.includes(dim))!;
        throw new ShapeError(
          `the symbol ${dims.format(dim)} is ${sizes.get(dim)} in "${first.name}" but ${size} in "${name}"`,
        );
      }
    }
  }
  if (!hasDerivedDims) return sizes;

  for (const [index, { shape }] of declared.entries()) {
    for (const [axis, dim] of shape.dims.entries()) {
      const size = dims.evaluate(dim, sizes);
      if (size !== actual[index]!.shape[axis]) {
        throw new ShapeError(`${mismatch(index)}; the other sizes make ${dims.format(dim)} equal ${size}`);
      }
    }
  }
  return sizes;
}
