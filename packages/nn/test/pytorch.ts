import { loadSafetensors, unflatten } from "@rlx/io";
import { treeEntries } from "@rlx/tensor";
import { expect } from "vitest";

/** What fixtures/make.py recorded. */
export async function recorded(name: string) {
  return unflatten(await loadSafetensors(new URL(`fixtures/${name}.safetensors`, import.meta.url)));
}

/** Two trees have the same names, dtypes and shapes, and elements within `tolerance`, relative above 1. */
export function expectClose(actual: unknown, expected: unknown, tolerance = 1e-5): void {
  const [got, wanted] = [actual, expected].map((tree) => Object.fromEntries(treeEntries(tree)));
  expect(Object.keys(got).sort()).toEqual(Object.keys(wanted).sort());
  for (const [name, tensor] of Object.entries(wanted)) {
    expect([name, got[name].dtype, got[name].shape]).toEqual([name, tensor.dtype, tensor.shape]);
    const values = Array.from(got[name].dataSync(), Number);
    const errors = Array.from(tensor.dataSync(), Number).map(
      (x, i) => Math.abs(x - values[i]) / Math.max(1, Math.abs(x)),
    );
    expect(Math.max(0, ...errors), name).toBeLessThanOrEqual(tolerance);
  }
}
