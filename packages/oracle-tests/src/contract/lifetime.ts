import { type HostTensor, RlxError, shape } from "@rlx/ir";
import { compile, type Device, load, type Model, type Plan, type RunOptions } from "@rlx/runtime";
import { expect } from "vitest";
import type { Checks } from "../check.ts";
import { affineGraph, expectHolds, floats, graphOf, loadAffine, ramp } from "./fixtures.ts";

function runsInBackground(device: Device): boolean {
  const graph = graphOf((g) => [g.neg(g.input("x", shape([4])))]);
  const executable = device.prepare(load(graph, device).plan as Plan<number>);
  executable.close?.();
  return executable.run !== undefined;
}

interface Job {
  readonly model: Model;
  /** Resolves to `value`. It spoils its input as soon as a caller may. */
  run(value: number, options?: RunOptions): Promise<number>;
}

/** A product that is worth sending to the background, on a device that has one. */
function longJob(device: Device): Job {
  const side = runsInBackground(device) ? 1024 : 16;
  const graph = graphOf((g) => {
    const rows = g.expand(g.input("x", shape([1, side])), [side, side]);
    return [g.max(g.matmul(rows, g.full([side, side], 1 / side, "f32")))];
  });
  const model = compile(graph, device);
  const run = async (value: number, options?: RunOptions): Promise<number> => {
    const data = new Float32Array(side).fill(value);
    const running = model.run({ x: { dtype: "f32", shape: [1, side], data } }, options);
    data.fill(NaN);
    return Number((await running)[0]!.data[0]);
  };
  return { model, run };
}

const runAffine = (model: Model): Promise<HostTensor[]> => model.run({ x: floats([2], [1, 2]) });
const affineResult = (): HostTensor[] => [floats([2], [3, 5])];

/** Asynchronous runs, aborting and closing. */
export const lifetimeChecks: Checks = {
  async "overlapping runs each give their own result"(device) {
    const [job, short] = [longJob(device), compile(affineGraph(), device)];
    const results = await Promise.all([job.run(1), runAffine(short), job.run(2), job.run(3), runAffine(short)]);
    expect(results).toEqual([1, affineResult(), 2, 3, affineResult()]);
  },

  async "an aborted run rejects with the reason or finishes, and other runs go on"(device) {
    const job = longJob(device);
    const reason = new Error("enough");
    await expect(job.run(1, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
    for (const abortsAtOnce of [true, false]) {
      const controller = new AbortController();
      const aborted = job.run(2, { signal: controller.signal }).catch((error: unknown) => error);
      const bystander = job.run(3);
      if (!abortsAtOnce) await new Promise((resolve) => setTimeout(resolve));
      controller.abort(reason);
      expect([reason, 2]).toContain(await aborted);
      expect(await bystander).toBe(3);
    }
    expect(await job.run(4)).toBe(4);
  },

  async "closing a model lets its runs finish, and refuses new ones"(device) {
    const job = longJob(device);
    const running = job.run(1);
    job.model.close();
    job.model.close();
    expect(await running).toBe(1);
    await expect(job.run(2)).rejects.toThrow("closed");
  },

  async "results outlive their executable"(device) {
    const affine = loadAffine(device);
    const first = affine.runSync([device.upload(ramp(9), "shared")]);
    affine.close();
    const second = affine.runSync(first);
    affine.close();
    await expectHolds(device, first[0]!, ramp(9, 1, 2));
    await expectHolds(device, second[0]!, ramp(9, 3, 4));
  },

  async "a closed device works or says that it cannot, and leaves others and its outputs alone"(device, open) {
    const other = await open();
    const [closing, staying] = [compile(affineGraph(), other), compile(affineGraph(), device)];
    const [outputs] = await Promise.all([runAffine(closing), runAffine(staying)]);
    other.close();
    other.close();
    const afterwards: unknown = await runAffine(closing).catch((error: unknown) => error);
    if (!(afterwards instanceof RlxError)) expect(afterwards).toEqual(affineResult());
    expect(outputs).toEqual(affineResult());
    expect(await runAffine(staying)).toEqual(affineResult());
  },
};
