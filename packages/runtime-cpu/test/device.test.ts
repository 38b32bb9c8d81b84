import { execFileSync } from "node:child_process";
import { DeviceError, Graph, shape } from "@rlx/ir";
import { describe, expect, test } from "vitest";
import { quotaCores } from "../src/cores.ts";
import { availableTargets, compile, cpu } from "../src/node.ts";
import { wholeNumbers } from "./device-cases.ts";

const targets = availableTargets();

describe("cpu()", () => {
  test("takes the fastest target, and says why each faster one is off", () => {
    const { target, notes } = cpu().info;
    expect(target).toBe(targets[0]);
    const faster = ["avx512", "avx2", "wasm"].slice(0, ["avx512", "avx2", "wasm"].indexOf(target));
    expect(notes.filter((note) => note.startsWith("avx")).map((note) => note.split(" ")[0])).toEqual(faster);
  });

  test("refuses a target that cannot run, and nonsense", () => {
    for (const target of ["avx512", "avx2"].filter((name) => !targets.includes(name))) {
      expect(() => cpu({ target })).toThrow(`the target ${target} cannot run here`);
    }
    expect(() => cpu({ target: "neon" })).toThrow(/one of avx512, avx2, wasm, and got neon/);
    for (const threads of [0, 1.5, NaN, 1e6]) expect(() => cpu({ threads })).toThrow(DeviceError);
  });

  test.each([
    [{}, Infinity],
    [{ "/sys/fs/cgroup/cpu.max": "max 100000\n" }, Infinity],
    [{ "/sys/fs/cgroup/cpu.max": "250000 100000\n" }, 2],
    [{ "/sys/fs/cgroup/cpu.max": "20000 100000\n" }, 1],
    [
      {
        "/proc/self/cgroup": "0::/a/b\n",
        "/sys/fs/cgroup/a/cpu.max": "300000 100000\n",
        "/sys/fs/cgroup/a/b/cpu.max": "max 100000\n",
      },
      3,
    ],
    [{ "/sys/fs/cgroup/cpu/cpu.cfs_quota_us": "400000\n", "/sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n" }, 4],
    [{ "/sys/fs/cgroup/cpu/cpu.cfs_quota_us": "-1\n", "/sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n" }, Infinity],
  ])("respects a container's quota: %j", (files, cores) => {
    expect(quotaCores((path) => files[path] ?? "")).toBe(cores);
  });
});

function transformer() {
  const g = new Graph("transformer");
  const weight = (dims, seed) => g.constant(wholeNumbers(dims, "f32", seed, 1));
  const ids = g.input("ids", shape(["batch", "length"], "i64"));
  let x = g.add(g.gather(weight([50, 32], 1), ids, 0), g.narrow(weight([400, 32], 2), 0, 0, "length"));
  const heads = g
    .split(g.matmul(g.layerNorm(x), weight([32, 96], 3)), [32, 32, 32], -1)
    .map((part) => g.swapAxes(g.reshape(part, ["batch", "length", 4, 8]), 1, 2));
  const mixed = g.reshape(g.swapAxes(g.attention(...heads, { causal: true }), 1, 2), x.shape.dims);
  x = g.add(x, g.matmul(mixed, weight([32, 32], 4)));
  x = g.add(x, g.matmul(g.gelu(g.matmul(g.layerNorm(x), weight([32, 128], 5))), weight([128, 32], 6)));
  g.setOutputs([g.softmax(g.matmul(x, weight([32, 50], 7))), g.mean(x, [1])]);
  return g;
}

/** Long enough to run in the background. Its result is the sum of its input times a known factor. */
function longJob(device, rounds = 1) {
  const g = new Graph("long");
  let x = g.expand(g.input("x", shape([1, 1024])), [1024, 1024]);
  for (let i = 0; i < rounds; i++) x = g.matmul(x, g.full([1024, 1024], 2 ** -10, "f32"));
  g.setOutputs([g.max(x)]);
  return compile(g, device);
}

const filled = (value) => ({ x: { dtype: "f32", shape: [1, 1024], data: new Float32Array(1024).fill(value) } });

describe.each(targets)("%s", (target) => {
  const device = cpu({ target, threads: 2 });

  test("a dynamic transformer compiles no kernel for 50 new lengths after the first few", () => {
    const model = compile(transformer(), device);
    const run = (length) => model.runSync({ ids: wholeNumbers([2, length], "i64", length, 49) })[0];
    for (const length of [3, 20, 70]) run(length);
    const before = device.kernelsCompiled;
    for (let i = 0; i < 50; i++) expect(run(71 + 6 * i).shape).toEqual([2, 71 + 6 * i, 50]);
    expect(device.kernelsCompiled - before).toBe(0);
  });

  test("a long run leaves the event loop free, and is not affected by what its caller does next", async () => {
    const model = longJob(device);
    const inputs = [1, 2, 3].map(filled);
    let turned = false;
    setImmediate(() => (turned = true));
    const runs = inputs.map((input) => model.run(input));
    inputs[0].x.data.fill(9);
    structuredClone(inputs[1].x.data, { transfer: [inputs[1].x.data.buffer] });
    expect(model.runSync(filled(4))[0].data[0]).toBe(4);
    model.close();
    expect((await Promise.all(runs)).map(([{ data }]) => data[0])).toEqual([1, 2, 3]);
    expect(turned).toBe(true);
  });

  test("a long run can be aborted, and the model works afterwards", async () => {
    const model = longJob(device, 4);
    const controller = new AbortController();
    const run = model.run(filled(1), { signal: controller.signal });
    setImmediate(() => controller.abort(new Error("enough")));
    await expect(run).rejects.toThrow("enough");
    expect((await model.run(filled(5)))[0].data[0]).toBe(5);
  });

  test("a tensor past the limit is refused before any memory is taken", () => {
    const g = new Graph();
    g.setOutputs([g.expand(g.input("x", shape([])), [65536, 32768])]);
    const x = { dtype: "f32", shape: [], data: Float32Array.of(1) };
    expect(() => compile(g, device).runSync({ x })).toThrow(
      /f32\[65536, 32768\] has more than the 2147483647 elements/,
    );
  });

  test("a script that has used threads ends by itself", () => {
    const script = `
      import { Graph, shape } from "@rlx/ir";
      import { compile, cpu } from "@rlx/runtime-cpu";
      const g = new Graph();
      const x = g.input("x", shape([1100, 1100]));
      g.setOutputs([g.max(g.matmul(x, x))]);
      const model = compile(g, cpu({ target: "${target}", threads: 3 }));
      const inputs = { x: { dtype: "f32", shape: [1100, 1100], data: new Float32Array(1100 ** 2).fill(1) } };
      console.log(model.runSync(inputs)[0].data[0] + (await model.run(inputs))[0].data[0] + "");`;
    const options = { cwd: new URL("..", import.meta.url), encoding: "utf8", timeout: 60_000 };
    expect(execFileSync(process.execPath, ["--input-type=module", "-e", script], options)).toBe("2200\n");
  });
});
