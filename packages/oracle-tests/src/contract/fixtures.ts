import { Graph, type HostTensor, type StoredTensor, shape, type Value } from "@rlx/ir";
import { type Device, type DeviceTensor, type LoadedGraph, load } from "@rlx/runtime";
import { expect } from "vitest";
import { difference, read, tabulate } from "../elements.ts";

/** Devices tend to treat small and large tensors differently. */
export const LENGTHS = [5, 70_001];

export function graphOf(build: (g: Graph) => readonly Value[]): Graph {
  const g = new Graph("contract");
  g.setOutputs(build(g));
  return g;
}

/** `2x + 1`, on an f32 vector of any length. */
export const affineGraph = (): Graph =>
  graphOf((g) => {
    const x = g.input("x", shape(["n"]));
    return [g.add(g.add(x, x), g.like(x, 1))];
  });

export const loadAffine = (device: Device): LoadedGraph => load(affineGraph(), device);

/** `start`, `start + step`, and so on. */
export const ramp = (length: number, start = 0, step = 1): StoredTensor =>
  tabulate("f32", [length], (i) => start + i * step);

export const floats = (dims: readonly number[], elements: Iterable<number>): HostTensor => ({
  dtype: "f32",
  shape: dims,
  data: Float32Array.from(elements),
});

export const integers = (...elements: number[]): StoredTensor =>
  tabulate("i32", [elements.length], (i) => elements[i]!);

export async function expectHolds(device: Device, tensor: DeviceTensor, expected: StoredTensor): Promise<void> {
  expect(difference(await read(device, tensor), expected)).toBeUndefined();
}
