import { shape } from "@rlx/ir";
import { compile, load } from "@rlx/runtime";
import { expect } from "vitest";
import type { Checks } from "../check.ts";
import { difference, read, tabulate } from "../elements.ts";
import { dirtyMemory } from "../junk.ts";
import { Random } from "../random.ts";
import { affineGraph, expectHolds, floats, graphOf, LENGTHS, loadAffine, ramp } from "./fixtures.ts";

export const memoryChecks: Checks = {
  async "an array that is read for the caller is the caller's to change"(device) {
    for (const length of LENGTHS) {
      const x = device.upload(ramp(length), "shared");
      const [y] = await loadAffine(device).run([x]);
      for (const tensor of [x, y!]) {
        new Uint8Array((await device.read(tensor, "caller")).buffer).fill(255);
        if (device.readSync) new Uint8Array(device.readSync(tensor, "caller").buffer).fill(255);
      }
      await expectHolds(device, x, ramp(length));
      await expectHolds(device, y!, ramp(length, 1, 2));
    }
  },

  async "a caller's array may change as soon as the run has started"(device) {
    const graph = graphOf((g) => [g.input("x", shape(["n"]))]);
    for (const length of LENGTHS) {
      const x = ramp(length);
      const running = load(graph, device).run([device.upload(x, "caller")]);
      (x.storage as Float32Array).fill(NaN);
      await expectHolds(device, (await running)[0]!, ramp(length));
    }
  },

  async "an array may be a view into a larger buffer"(device) {
    for (const length of LENGTHS) {
      const x = { ...ramp(length), storage: ramp(length + 6).storage.subarray(3, -3) };
      const [y] = await loadAffine(device).run([device.upload(x, "shared")]);
      await expectHolds(device, y!, ramp(length, 7, 2));
    }
  },

  async "a run leaves its arguments as they were, even one that is given twice"(device) {
    const graph = graphOf((g) => [g.add(g.input("a", shape(["n"])), g.reverse(g.param("b", shape(["n"])), 0))]);
    for (const length of LENGTHS) {
      const x = device.upload(ramp(length), "shared");
      const [sum] = await load(graph, device).run([x, x]);
      await expectHolds(device, sum!, ramp(length, length - 1, 0));
      await expectHolds(device, x, ramp(length));
    }
  },

  async "later runs overwrite neither a result nor the array that was read from it"(device) {
    const affine = loadAffine(device);
    for (const length of LENGTHS) {
      const run = (start: number) => affine.runSync([device.upload(ramp(length, start), "shared")])[0]!;
      const [unread, array] = [run(0), await read(device, run(1))];
      for (let start = 2; start < 8; start++) await read(device, run(start));
      await dirtyMemory(device, 8 * length);
      await expectHolds(device, unread, ramp(length, 1, 2));
      expect(difference(array, ramp(length, 3, 2))).toBeUndefined();
    }
  },

  async "results feed later runs without being read"(device) {
    const affine = loadAffine(device);
    for (const length of LENGTHS) {
      let tensors = [device.upload(ramp(length), "shared")];
      for (let step = 0; step < 5; step++) tensors = affine.runSync(tensors);
      await expectHolds(device, tensors[0]!, ramp(length, 31, 32));
    }
  },

  async "donating an argument changes no result and no other argument"(device) {
    const graph = graphOf((g) => {
      const [given, kept] = [g.input("given", shape(["n"])), g.input("kept", shape(["n"]))];
      return [g.add(given, kept), g.sub(g.reverse(given, 0), kept)];
    });
    for (const length of LENGTHS) {
      const [given] = loadAffine(device).runSync([device.upload(ramp(length), "shared")]);
      const kept = device.upload(ramp(length), "shared");
      const [sum, rest] = await load(graph, device).run([given!, kept], { donated: [0] });
      await expectHolds(device, sum!, ramp(length, 1, 3));
      await expectHolds(device, rest!, ramp(length, 2 * length - 1, -3));
      await expectHolds(device, kept, ramp(length));
    }
  },

  async "a model's outputs share no memory with each other, its inputs or its params"(device) {
    const graph = graphOf((g) => {
      const [x, w] = [g.input("x", shape([2])), g.param("w", shape([2]))];
      const sum = g.add(x, w);
      return [x, w, sum, sum];
    });
    const model = compile(graph, device);
    const [x, w, sum] = [floats([2], [1, 2]), floats([2], [10, 20]), floats([2], [11, 22])];
    model.setParam("w", w);
    for (let round = 0; round < 2; round++) {
      for (const [i, output] of (await model.run({ x })).entries()) {
        expect(output).toEqual([x, w, sum, sum][i]);
        (output.data as Float32Array).fill(NaN);
      }
    }
    expect(x).toEqual(floats([2], [1, 2]));
  },

  async "a new param replaces whatever was packed from the old one"(device) {
    const graph = graphOf((g) => [g.matmul(g.full([16, 64], 1, "f32"), g.param("w", shape([64, 64])))]);
    const model = compile(graph, device);
    for (const value of [1, 2, 3]) {
      model.setParam("w", floats([64, 64], new Array(64 * 64).fill(value)));
      const expected = [floats([16, 64], new Array(16 * 64).fill(64 * value))];
      for (let round = 0; round < 2; round++) expect(await model.run()).toEqual(expected);
    }
  },

  async "the same run gives the same bits every time"(device) {
    const graph = graphOf((g) => {
      const [x, places] = [g.input("x", shape([300, 300])), g.input("places", shape([300, 300], "i32"))];
      return [g.sum(x), g.sum(x, [0]), g.scatterElements(x, places, x, 0, "add")];
    });
    const random = new Random(1);
    const data = [
      tabulate("f32", [300, 300], () => random.real(-1, 1)),
      tabulate("i32", [300, 300], () => random.integer(0, 3)),
    ];
    const loaded = load(graph, device);
    const run = () => loaded.run(data.map((tensor) => device.upload(tensor, "shared")));
    const first = await Promise.all((await run()).map((result) => read(device, result)));
    for (let round = 0; round < 2; round++) {
      for (const [i, result] of (await run()).entries()) await expectHolds(device, result, first[i]!);
    }
  },

  async "runSync gives the result, or says that the device cannot wait"(device) {
    const run = () => compile(affineGraph(), device).runSync({ x: floats([2], [1, 2]) });
    if (device.readSync) expect(run()).toEqual([floats([2], [3, 5])]);
    else expect(run).toThrow("use await run()");
  },
};
