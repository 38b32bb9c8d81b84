import { DataError, indexFault, type RlxError, type StoredTensor, shape, zeroDivisorFault } from "@rlx/ir";
import { type Device, type DeviceTensor, load } from "@rlx/runtime";
import { expect } from "vitest";
import type { Checks } from "../check.ts";
import { tabulate } from "../elements.ts";
import { expectHolds, graphOf, integers, LENGTHS } from "./fixtures.ts";

/** A gather, a scatter, a division and a sum of the same two vectors, which a device may well fuse. */
function loadRisky(device: Device): (x: StoredTensor, y: StoredTensor) => Promise<DeviceTensor[]> {
  const graph = graphOf((g) => {
    const [x, y] = [g.input("x", shape(["n"], "i32")), g.input("y", shape(["n"], "i32"))];
    return [g.gather(x, y, 0), g.scatterElements(x, y, x, 0), g.div(x, y), g.add(x, y)];
  });
  const loaded = load(graph, device);
  return (...args) => loaded.run(args.map((tensor) => device.upload(tensor, "shared")));
}

/** A GPU only learns of a fault when it reads, so `tensor.fault` need not be set. */
async function expectFault(device: Device, tensor: DeviceTensor, { message }: RlxError): Promise<void> {
  await expect(device.read(tensor, "shared")).rejects.toThrow(DataError);
  await expect(device.read(tensor, "caller")).rejects.toThrow(message);
  if (device.readSync) expect(() => device.readSync!(tensor, "shared")).toThrow(message);
}

export const faultChecks: Checks = {
  async "an index out of range spoils only the outputs that depend on it"(device) {
    const run = loadRisky(device);
    for (const length of LENGTHS) {
      const vector = (last: number, others: number) =>
        tabulate("i32", [length], (i) => (i < length - 1 ? others : last));
      for (const index of [length, -length - 1, 2 ** 31 - 1, -(2 ** 31)]) {
        const [gathered, scattered, , sum] = await run(vector(0, 0), vector(index, 1));
        await expectFault(device, gathered!, indexFault("index", index, -length, length - 1));
        await expectFault(device, scattered!, indexFault("index", index, -length, length - 1));
        await expectHolds(device, sum!, vector(index, 1));
      }
    }
  },

  async "a zero divisor spoils only the outputs that depend on it"(device) {
    const [gathered, , quotient, sum] = await loadRisky(device)(integers(6, 8), integers(1, 0));
    await expectFault(device, quotient!, zeroDivisorFault());
    await expectHolds(device, gathered!, integers(8, 6));
    await expectHolds(device, sum!, integers(7, 8));
  },

  async "a fault stays with its own run"(device) {
    const run = loadRisky(device);
    const x = integers(6, 8);
    const [before, faulty, after] = await Promise.all([1, 0, -2].map((divisor) => run(x, integers(1, divisor))));
    await expectHolds(device, after![2]!, integers(6, -4));
    await expectFault(device, faulty![2]!, zeroDivisorFault());
    await expectHolds(device, before![2]!, integers(6, 8));
  },

  async "a fault passes through later runs, to the outputs that depend on it"(device) {
    const [, , quotient, sum] = await loadRisky(device)(integers(6, 8), integers(1, 0));
    const graph = graphOf((g) => ["a", "b"].map((name) => g.neg(g.input(name, shape([2], "i32")))));
    const negate = load(graph, device);
    const [spoiled, sound] = negate.runSync(negate.runSync([quotient!, sum!]));
    await expectFault(device, spoiled!, zeroDivisorFault());
    await expectHolds(device, sound!, integers(7, 8));
  },
};
