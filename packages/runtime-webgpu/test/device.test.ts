import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { DeviceError, DTypeError, OutOfMemoryError } from "@rlx/ir";
import { compile } from "@rlx/runtime";
import { jit, Tensor } from "@rlx/tensor";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { webgpu as inBrowser } from "../src/index.ts";
import { webgpu } from "../src/node.ts";
import { describeOnGpu, plainGpuDevice, sharedDevice } from "./adapter.ts";
import { type Build, graphAndInputs, run } from "./compare.ts";

const negation: Build = (g, x) => g.neg(x([2], "f32", (i) => i + 1));
const negated = [{ dtype: "f32", shape: [2], data: Float32Array.of(-1, -2) }];

async function adopted() {
  const gpu = await plainGpuDevice();
  onTestFinished(() => gpu.destroy());
  return { gpu, device: await webgpu({ device: gpu }) };
}

describe("opening", () => {
  test.each([
    [{ navigator: {} }, "there is no navigator.gpu"],
    [{ navigator: { gpu: { requestAdapter: async () => null } } }, "no adapter was found"],
  ])("with no adapter it says how to get one", async ({ navigator }, reason) => {
    vi.stubGlobal("navigator", navigator);
    onTestFinished(() => void vi.unstubAllGlobals());
    await expect(inBrowser()).rejects.toThrow(DeviceError);
    await expect(inBrowser()).rejects.toThrow(`${reason}. Use a browser with WebGPU`);
    if ("gpu" in navigator) await expect(webgpu()).rejects.toThrow("VK_ICD_FILENAMES");
  });

  test.each([
    [null, "expected options such as { device }, got null"],
    [{ devise: 1 }, 'unknown option "devise"'],
    [{ device: {} }, "device must be a GPUDevice"],
    [{ tune: "no" }, "tune must be true or false"],
  ])("the options %j are refused", (options, message) => expect(webgpu(options as never)).rejects.toThrow(message));
});

describeOnGpu("faults", () => {
  const device = sharedDevice(() => webgpu());

  test("f64 is refused by name", async () => {
    const reading = async () => Tensor.fromF64([1], [1]).to(device()).neg().data();
    await expect(reading()).rejects.toThrow(DTypeError);
    await expect(reading()).rejects.toThrow("the webgpu device has no f64");
  });

  test("dataSync says to wait", async () => {
    const y = Tensor.from([1, 2]).to(device()).neg();
    expect(() => y.dataSync()).toThrow("use await data()");
    expect(await y.toArrayAsync()).toEqual([-1, -2]);
  });

  test("a tensor of another device is refused", async () => {
    const other = (await adopted()).device;
    const foreign = other.upload({ dtype: "f32", shape: [], storage: Float32Array.of(1) }, "shared");
    await expect(device().read(foreign)).rejects.toThrow("another device");
  });

  test("a shader that fails rejects what depends on it, and nothing else", async () => {
    const { gpu, device } = await adopted();
    const create = gpu.createShaderModule.bind(gpu);
    vi.spyOn(gpu, "createShaderModule").mockImplementationOnce(({ code }) => create({ code: `${code} nonsense` }));
    const spoiled = Tensor.from([1, 2]).to(device).exp();
    await expect(spoiled.data()).rejects.toThrow("a shader failed to compile");
    await expect(spoiled.add(1).data()).rejects.toThrow(DeviceError);
    expect(await run(device, negation)).toEqual(negated);
  });

  test("running out of memory rejects the read, and the device goes on", async () => {
    const { gpu, device } = await adopted();
    // What a device does when it has no memory left: it reports that, and gives a buffer that cannot be used.
    const [create, pop] = [gpu.createBuffer.bind(gpu), gpu.popErrorScope.bind(gpu)];
    const refusing = vi.spyOn(gpu, "createBuffer").mockImplementation((descriptor) => {
      const buffer = create(descriptor);
      if (descriptor.size < 4096) return buffer;
      buffer.destroy();
      vi.spyOn(gpu, "popErrorScope").mockImplementationOnce(() => pop().then(() => ({ message: "" })));
      return buffer;
    });
    const large: Build = (g, x) =>
      g.expand(
        x([], "f32", () => 3),
        [1024],
      );
    await expect(run(device, large)).rejects.toThrow(OutOfMemoryError);
    await expect(run(device, (g, x) => g.sum(x([1024])))).rejects.toThrow(OutOfMemoryError);
    refusing.mockRestore();
    expect((await run(device, large))[0].data).toEqual(new Float32Array(1024).fill(3));
  });

  test("a lost device rejects reads that are under way, and later ones", async () => {
    const { gpu, device } = await adopted();
    await run(device, negation);
    const underWay = run(device, negation);
    gpu.destroy();
    await expect(underWay).rejects.toThrow(DeviceError);
    await gpu.lost;
    await expect(run(device, negation)).rejects.toThrow("the webgpu device was lost");
  });

  test("closing leaves an adopted GPUDevice to its owner", async () => {
    const { gpu, device } = await adopted();
    await run(device, negation);
    device.close();
    expect(device.statistics).toMatchObject({ liveBytes: 0, pooledBytes: 0 });
    await expect(run(device, negation)).rejects.toThrow("has been closed");
    expect(await run(await webgpu({ device: gpu }), negation)).toEqual(negated);
  });
});

describeOnGpu("submission and memory", () => {
  test("a plan is one submission, and a repeated run makes no buffer", async () => {
    const { gpu, device } = await adopted();
    const { graph, inputs } = graphAndInputs((g, x) => g.cumsum(g.sum(g.cumsum(x([3, 4]), 0), [0]), 0));
    const model = compile(graph, device);
    await model.run(inputs);
    const [submit, createBuffer] = [vi.spyOn(gpu.queue, "submit"), vi.spyOn(gpu, "createBuffer")];
    await model.run(inputs);
    expect(model.plan.kernels.length).toBeGreaterThan(2);
    // The other one is the read.
    expect(submit).toHaveBeenCalledTimes(2);
    // The input and the result, whose earlier tensors have not been collected yet.
    expect(createBuffer.mock.calls.length).toBeLessThanOrEqual(2);
  });

  test.each([
    { loop: "reads each step", reads: true, donate: [], mostMegabytes: 400 },
    { loop: "never yields", reads: false, donate: [], mostMegabytes: 400 },
    { loop: "donates", reads: false, donate: [0], mostMegabytes: 4 },
  ])("memory stays bounded over 1,000 steps of a loop that $loop", async ({ reads, donate, mostMegabytes }) => {
    const device = await webgpu();
    onTestFinished(() => device.close());
    const step = jit((x: Tensor) => x.add(1), { donate });
    let x = Tensor.zeros([2 ** 18], "i32").to(device);
    for (let i = 0; i < 1000; i++) {
      x = step(x);
      if (reads) await x.select(0, 0).data();
    }
    expect(await x.select(0, 0).itemAsync()).toBe(1000);
    const { liveBytes, pooledBytes } = device.statistics;
    expect((liveBytes + pooledBytes) / 2 ** 20).toBeLessThan(mostMegabytes);
  });

  test("the built package exits by itself", () => {
    const script = `const { runGraph, webgpu } = await import("@rlx/runtime-webgpu");
      globalThis.device = await webgpu();
      console.log((await runGraph(device, (g) => g.iota(3))).output.data.join());`;
    const cwd = fileURLToPath(new URL("..", import.meta.url));
    const options = { cwd, encoding: "utf8", timeout: 60_000 } as const;
    expect(spawnSync(process.execPath, ["--input-type=module", "-e", script], options)).toMatchObject({
      status: 0,
      stdout: "0,1,2\n",
    });
  });
});
