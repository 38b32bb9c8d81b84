import {
  type DType,
  elementCount,
  formatShape,
  readScalar,
  type Scalar,
  type StoredTensor,
  storageClass,
  writeScalar,
} from "@rlx/ir";
import type { Device, DeviceTensor } from "@rlx/runtime";

/** A tensor from a function of the row-major index. */
export function tabulate(dtype: DType, shape: readonly number[], element: (index: number) => Scalar): StoredTensor {
  const storage = new (storageClass(dtype))(elementCount(shape));
  for (let i = 0; i < storage.length; i++) writeScalar(storage, dtype, i, element(i));
  return { dtype, shape, storage };
}

export async function read(device: Device, tensor: DeviceTensor): Promise<StoredTensor> {
  return { dtype: tensor.dtype, shape: tensor.shape, storage: await device.read(tensor, "shared") };
}

export const elementsOf = ({ dtype, storage }: StoredTensor): Scalar[] =>
  Array.from({ length: storage.length }, (_, i) => readScalar(storage, dtype, i));

export const describeTensor = ({ dtype, shape }: Pick<StoredTensor, "dtype" | "shape">): string =>
  formatShape({ dtype, dims: shape });

/** NaN equals NaN, and the two zeros are equal. */
export const areEqual = (a: Scalar, b: Scalar): boolean => a === b || Object.is(a, b);

function coordinatesOf(index: number, shape: readonly number[]): number[] {
  return shape.map((size, axis) => Math.floor(index / elementCount(shape.slice(axis + 1))) % size);
}

/**
 * How a tensor differs from the expected one, if it does. `tolerance` is only asked about elements that are not equal,
 * and an infinite one accepts anything.
 */
export function difference(
  actual: StoredTensor,
  expected: StoredTensor,
  tolerance: (index: number, expected: number) => number = () => 0,
): string | undefined {
  const { dtype, shape, storage } = expected;
  if (describeTensor(actual) !== describeTensor(expected)) {
    return `got ${describeTensor(actual)}, expected ${describeTensor(expected)}`;
  }
  if (actual.storage.constructor.name !== storage.constructor.name || actual.storage.length !== storage.length) {
    return `${describeTensor(expected)} came in a ${actual.storage.constructor.name} of ${actual.storage.length}`;
  }
  let first: string | undefined;
  let count = 0;
  for (let i = 0; i < storage.length; i++) {
    const [got, wanted] = [readScalar(actual.storage, dtype, i), readScalar(storage, dtype, i)];
    if (areEqual(got, wanted)) continue;
    const allowed = tolerance(i, Number(wanted));
    if (allowed === Infinity || (allowed > 0 && Math.abs(Number(got) - Number(wanted)) <= allowed)) continue;
    const margin = allowed > 0 ? ` ± ${allowed.toPrecision(2)}` : "";
    first ??= `[${coordinatesOf(i, shape).join(", ")}] is ${got}, expected ${wanted}${margin}`;
    count++;
  }
  return first && `${count} of ${describeTensor(expected)} differ: ${first}`;
}
