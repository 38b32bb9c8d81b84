import { load, type Plan } from "@rlx/runtime";
import { expect, test } from "vitest";
import { GpuExecutable } from "../src/execution/executable.ts";
import { Machine } from "../src/execution/machine.ts";
import { webgpu } from "../src/node.ts";
import { variantsOf } from "../src/schedules/context.ts";
import { schedulePlan } from "../src/schedules/schedule.ts";
import { targetOf } from "../src/target.ts";
import { describeOnGpu, plainGpuDevice, withDefaultLimits } from "./adapter.ts";
import { type Build, expectAsOnCpu, graphAndInputs } from "./compare.ts";

const large: Build = (g, x) => {
  const smooth = (dims: number[]) => x(dims, "f32", (_, random) => random() - 0.5);
  return g.relu(g.matmul(smooth([380, 1030]), smooth([1030, 356])));
};

describeOnGpu("tuning", () => {
  test("every tile gives the same bits", async () => {
    const gpu = await plainGpuDevice();
    const machine = new Machine(gpu, await targetOf(gpu));
    const { graph, inputs } = graphAndInputs(large);
    const schedule = schedulePlan(load(graph, await withDefaultLimits()).plan as Plan<number>, machine.target);
    const args = Object.values(inputs).map(({ dtype, shape, data }) =>
      machine.upload({ dtype, shape, storage: data }, "shared"),
    );
    const results = await Promise.all(
      variantsOf(schedule.steps[0]).map(async (variant) => {
        const [result] = new GpuExecutable(
          machine,
          { ...schedule, steps: schedule.steps.with(0, variant) },
          undefined,
        ).runSync(args);
        return Buffer.from(await machine.read(machine.own(result)));
      }),
    );
    expect(results.map((bytes) => bytes.equals(results[0]))).toEqual([true, true, true, true, true]);
  });

  test("tiles are timed once for an adapter", async () => {
    for (const tunings of [1, 0]) {
      const device = await webgpu({ tune: true });
      await expectAsOnCpu(device, large, 1e-5);
      expect(device.statistics.tunings).toBe(tunings);
      device.close();
    }
  });
});
