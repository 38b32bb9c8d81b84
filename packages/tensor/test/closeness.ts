import { expect } from "vitest";
import type { Tensor } from "../src/index.ts";

/** Each element must be the expected one, to about the precision of f32. */
export function expectClose(tensor: Tensor, expected: readonly number[] | Tensor): void {
  const wanted = Array.isArray(expected) ? expected : Array.from((expected as Tensor).dataSync() as Float32Array);
  const isNear = (x: number, i: number) =>
    Number.isFinite(wanted[i]) && Math.abs(x - wanted[i]) <= 1e-5 * (1 + Math.abs(wanted[i]));
  expect(Array.from(tensor.dataSync() as Float32Array, (x, i) => (isNear(x, i) ? wanted[i] : x))).toEqual(wanted);
}
