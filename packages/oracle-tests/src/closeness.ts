import { type DType, type HostTensor, isHalf, type StoredTensor } from "@rlx/ir";
import type { Tensor } from "@rlx/tensor";
import { expect } from "vitest";
import { difference } from "./elements.ts";

const TOLERANCE: Partial<Record<DType, number>> = { f16: 2e-3, bf16: 1.6e-2, f32: 2e-5, f64: 1e-12 };
const LARGEST_TYPICAL_SIZE = 100;

const widened = ({ dtype, shape, data }: HostTensor): StoredTensor => ({
  dtype: isHalf(dtype) ? "f32" : dtype,
  shape,
  storage: data,
});

/** The median magnitude. A sum that cancels to nearly zero still carries errors of about this scale. */
function typicalSize({ data }: HostTensor): number {
  const sizes = Float64Array.from(data as Iterable<number | bigint>, (x) => Math.abs(Number(x)));
  const ordinary = sizes.filter((size) => size > 0 && size < Infinity).sort();
  return Math.min(ordinary[ordinary.length >> 1] ?? 1, LARGEST_TYPICAL_SIZE);
}

/** How a result differs from an oracle's, if it does. `slack` scales the dtype's tolerance, so 0 means exact. */
export function departure(actual: HostTensor, expected: HostTensor, slack = 1): string | undefined {
  if (actual.dtype !== expected.dtype) return `got ${actual.dtype}, expected ${expected.dtype}`;
  const tolerance = (TOLERANCE[expected.dtype] ?? 0) * slack;
  const typical = typicalSize(expected);
  return difference(widened(actual), widened(expected), (_, wanted) =>
    Number.isFinite(wanted) ? tolerance * (Math.abs(wanted) + typical) : 0,
  );
}

export async function expectClose(label: string, tensor: Tensor, expected: HostTensor, slack = 1): Promise<void> {
  const actual = { dtype: tensor.dtype, shape: tensor.shape, data: await tensor.data() };
  expect(departure(actual, expected, slack), label).toBeUndefined();
}
