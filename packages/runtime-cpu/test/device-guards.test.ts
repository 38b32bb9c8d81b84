import { byteSize, storageClass, toStored } from "@rlx/ir";
import { load } from "@rlx/runtime";
import { describe, expect, test } from "vitest";
import { CpuDevice } from "../src/device.ts";
import { Machine } from "../src/execution/machine.ts";
import { availableTargets } from "../src/node.ts";
import { openNativeEngine } from "../src/x64/engine.ts";
import { CASES, graphOf } from "./device-cases.ts";
import { guardedArray } from "./x64/guard-pages.ts";

// Native code has no sandbox. Here a kernel that strays past an argument or a result ends the process.
describe.each(availableTargets().filter((target) => target !== "wasm"))("%s stays within its buffers", (target) => {
  const engine = openNativeEngine(target);

  test.each(Object.entries(CASES))("%s", (_, spec) => {
    const { graph, tensors } = graphOf(spec);
    const results = ["before guard", "after guard"].map((side) => {
      const held = [];
      const allocate = (bytes) => held[held.push(guardedArray(bytes, side)) - 1].buffer;
      const device = new CpuDevice(Machine.of({ ...engine }, allocate), 1, []);
      const args = tensors.map((tensor) => {
        const { dtype, shape, storage } = toStored(tensor, "case");
        const guarded = new (storageClass(dtype))(allocate(storage.length * byteSize(dtype)));
        guarded.set(storage);
        return device.upload({ dtype, shape, storage: guarded }, "shared");
      });
      const outputs = load(graph, device).runSync(args);
      const bytes = outputs.map((output) => Buffer.from(device.readSync(output, "shared").slice().buffer));
      device.close();
      for (const array of held) array.release();
      return Buffer.concat(bytes);
    });
    expect(results[0].equals(results[1])).toBe(true);
  });
});
