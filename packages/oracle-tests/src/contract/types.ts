import { DeviceError, DTYPES, DTypeError, extremes, isFloat, type Scalar, ShapeError, shape } from "@rlx/ir";
import { compile, load } from "@rlx/runtime";
import { expect } from "vitest";
import type { Checks } from "../check.ts";
import { tabulate } from "../elements.ts";
import { expectHolds, floats, graphOf, ramp } from "./fixtures.ts";

/** Dtypes and sizes. */
export const typeChecks: Checks = {
  async "it has a name, and the dtypes of masks, indices and floats"({ info, capabilities }) {
    expect(info.name).toMatch(/\S/);
    expect(capabilities.dtypes).toEqual(expect.arrayContaining(["bool", "i32", "f32"]));
  },

  async "each dtype that it claims comes back unchanged, and any other is refused by name"(device) {
    for (const dtype of DTYPES) {
      const graph = graphOf((g) => [g.reverse(g.input("x", shape([7], dtype)), 0)]);
      if (!device.capabilities.dtypes.includes(dtype)) {
        expect(() => load(graph, device)).toThrow(DTypeError);
        expect(() => load(graph, device)).toThrow(`has no ${dtype}`);
        continue;
      }
      const samples: Scalar[] = [...extremes(dtype), ...(isFloat(dtype) ? [NaN, 1 / 3] : [])];
      const stored = tabulate(dtype, [7], (i) => samples[i % samples.length]!);
      const x = device.upload(stored, "shared");
      const [reversed] = await load(graph, device).run([x]);
      await expectHolds(device, x, stored);
      await expectHolds(device, reversed!, { ...stored, storage: stored.storage.toReversed() });
    }
  },

  async "one graph runs at many sizes, derived ones included"(device) {
    const graph = graphOf((g) => {
      const joined = g.concat([g.input("a", shape(["n"])), g.input("b", shape(["m"]))]);
      return [joined, g.sum(g.matmul(g.unsqueeze(joined, 1), g.full([1, 3], 1, "f32")), [0])];
    });
    const loaded = load(graph, device);
    for (const n of [3, 1, 0, 64, 17, 1000, 3]) {
      const m = n % 5;
      const [joined, sums] = await loaded.run([ramp(n), ramp(m, n)].map((part) => device.upload(part, "shared")));
      await expectHolds(device, joined!, ramp(n + m));
      await expectHolds(device, sums!, ramp(3, ((n + m) * (n + m - 1)) / 2, 0));
    }
  },

  async "conflicting sizes are refused, and the model goes on working"(device) {
    const graph = graphOf((g) => [g.add(g.input("a", shape(["n"])), g.input("b", shape(["n"])))]);
    const model = compile(graph, device);
    const a = floats([2], [1, 2]);
    await expect(model.run({ a, b: floats([3], [1, 2, 3]) })).rejects.toThrow(ShapeError);
    expect(await model.run({ a, b: a })).toEqual([floats([2], [2, 4])]);
  },

  async "a tensor past the device's limit is refused"(device) {
    const side = Math.floor(Math.sqrt(device.capabilities.limits.tensorElements)) + 1;
    const graph = graphOf((g) => [g.expand(g.input("x", shape([])), [side, side])]);
    await expect(async () => compile(graph, device).run({ x: floats([], [1]) })).rejects.toThrow(DeviceError);
  },

  async "empty tensors go in and out, and reduce to the identity"(device) {
    const graph = graphOf((g) => {
      const x = g.input("x", shape([2, 0]));
      const padded = g.pad(g.flatten(x), [[1, 1]], 7);
      return [
        x,
        g.exp(x),
        g.cumsum(x, 1),
        g.sum(x, [0]),
        g.sum(x, [1]),
        g.prod(x),
        g.matmul(x, g.transpose(x)),
        padded,
      ];
    });
    const x = floats([2, 0], []);
    const filled = [floats([2], [0, 0]), floats([], [1]), floats([2, 2], [0, 0, 0, 0]), floats([2], [7, 7])];
    expect(await compile(graph, device).run({ x })).toEqual([x, x, x, floats([0], []), ...filled]);
  },

  async "a graph may have no inputs, or one that it does not use"(device) {
    const counting = graphOf((g) => [g.cast(g.iota(3), "f32")]);
    expect(await compile(counting, device).run()).toEqual([floats([3], [0, 1, 2])]);
    counting.input("unused", shape([1]));
    expect(await compile(counting, device).run({ unused: floats([1], [9]) })).toEqual([floats([3], [0, 1, 2])]);
  },
};
