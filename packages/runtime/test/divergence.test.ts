import { DataError, Graph, shape } from "@rlx/ir";
import { type Device, findDivergence, reference } from "@rlx/runtime";
import { expect, test } from "vitest";

const g = new Graph();
const doubled = g.add(g.input("x", shape([3])), g.param("w", shape([3])));
const total = g.sum(doubled);
g.setOutputs([g.neg(total)]);

const floats = (...values: number[]) => ({ dtype: "f32" as const, shape: [3], data: Float32Array.from(values) });
const inputs = { x: floats(1, 2, 3), w: floats(1, 2, 3) };

/** A device that spoils the scalars that it reads. */
function spoiling(spoil: (value: number) => number): Device {
  const sound = reference();
  const read: Device["read"] = async (tensor) => {
    const storage = (await sound.read(tensor, "caller")) as Float32Array;
    return tensor.shape.length === 0 ? storage.map(spoil) : storage;
  };
  return { ...sound, info: { name: "spoiling" }, read };
}

test("it names the first node that differs", async () => {
  const found = await findDivergence(g, inputs, [reference(), spoiling((x) => x + 1)]);
  expect(found?.value).toBe(total);
  expect(found?.message).toBe("%3: f32[] = sum(%2): reference gives 12 at element 0, and spoiling gives 13");
});

test("rounding is no divergence, unless the tolerance says so", async () => {
  const devices = [reference(), spoiling((x) => x * (1 + 1e-6))] as const;
  expect(await findDivergence(g, inputs, devices)).toBeUndefined();
  expect((await findDivergence(g, inputs, devices, 0))?.value).toBe(total);
});

test("NaN or a fault on one device is a divergence", async () => {
  expect((await findDivergence(g, inputs, [reference(), spoiling(() => NaN)]))?.value).toBe(total);
  const faulty = spoiling(() => {
    throw new DataError("spoiled");
  });
  expect((await findDivergence(g, inputs, [reference(), faulty]))?.message).toContain('gives the fault "spoiled"');
});

test("a missing param is named", () =>
  expect(findDivergence(g, { x: inputs.x }, [reference(), reference()])).rejects.toThrow('the param "w" is missing'));
