import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { DataError, DeviceError, GraphScope, jit, RlxError, setDefaultDevice, Tensor } from "../src/index.ts";
import { useWatchedDevice, watchedDevice } from "./devices.ts";

const device = useWatchedDevice();

describe("reading", () => {
  test("data gives the caller an array of its own, and view shares one", async () => {
    for (const x of [Tensor.from([1, 2]), Tensor.from([0, 1]).add(1)]) {
      x.dataSync().fill(0);
      (await x.data()).fill(0);
      expect(await x.view()).toEqual(Float32Array.of(1, 2));
      expect(await x.view()).toBe(await x.view());
    }
    expect(device().reads).toEqual(["caller", "caller", "shared", "shared", "shared"]);
  });

  test("bool, i64 and the half types come in their arrays", async () => {
    const x = Tensor.from([0, 1.5]);
    expect(x.cast("bool").dataSync()).toEqual(Uint8Array.of(0, 1));
    expect(await x.cast("i64").data()).toEqual(BigInt64Array.of(0n, 1n));
    expect(x.cast("f16").dataSync()).toEqual(Float32Array.of(0, 1.5));
    expect(await x.cast("bf16").view()).toEqual(Float32Array.of(0, 1.5));
  });

  test("toArray and item give plain numbers or booleans", async () => {
    const x = Tensor.fromI64([1, 2], [2, 1]);
    expect([x.toArray(), await x.gt(1).toArrayAsync()]).toEqual([
      [[1], [2]],
      [[false], [true]],
    ]);
    expect([x.sum().item(), await x.slice(0).itemAsync(), x.any().item<boolean>()]).toEqual([3, 1, true]);
    expect(JSON.stringify({ x })).toBe('{"x":[[1],[2]]}');
    expect(() => x.item()).toThrow(/one element, got i64\[2, 1\]/);
    expect(() => Tensor.from(2n ** 53n + 1n).item()).toThrow(/beyond 2\^53/);
    expect(() => Tensor.from([-(2n ** 60n)]).toArray()).toThrow(RlxError);
  });

  test("a tensor is not a JavaScript number", () => {
    const x = Tensor.from(1) as unknown as number;
    for (const use of [() => x + 1, () => x * 2, () => x < 2, () => Math.exp(x)]) expect(use).toThrow(/item\(\)/);
  });

  test("a traced tensor has dims but no data", async () => {
    const x = new GraphScope("g").inputDyn("x", ["batch", 2]).add(1);
    expect([x.dims, x.rank]).toEqual([["batch", 2], 2]);
    expect(() => x.shape).toThrow(/use dims/);
    expect(() => x.toArray()).toThrow(/being traced/);
    await expect(x.data()).rejects.toThrow(/being traced/);
    expect(() => jit((y: Tensor) => y.item())(Tensor.from(1))).toThrow(/being traced/);
  });

  test("a plan shows what a read would run", () => {
    const y = Tensor.from([[1, 2]])
      .matmul(Tensor.from([[1], [2]]))
      .add(1)
      .gelu()
      .mul(2);
    expect(y.plan().kernels.map((kernel) => kernel.family)).toEqual(["contraction"]);
    expect(device().runs).toEqual([]);
  });
});

// The texts are NumPy's `repr`, with "Tensor" in place of "array" and our names for dtypes and booleans.
describe("printing", () => {
  test.each([
    [Tensor.from(2), "Tensor(2., dtype=f32)"],
    [Tensor.from([0.1, -2.25, 30]), "Tensor([ 0.1 , -2.25, 30.  ], dtype=f32)"],
    [Tensor.fromF64([1 / 3]), "Tensor([0.33333333], dtype=f64)"],
    [Tensor.from([1e-5, 1.5]), "Tensor([1.0e-05, 1.5e+00], dtype=f32)"],
    [Tensor.from([NaN, -Infinity, 1]), "Tensor([ nan, -inf,   1.], dtype=f32)"],
    [Tensor.from([0.1], [1], "f16"), "Tensor([0.1], dtype=f16)"],
    [Tensor.from([true, false]), "Tensor([ true, false], dtype=bool)"],
    [Tensor.from([2n ** 62n]), "Tensor([4611686018427387904], dtype=i64)"],
    [Tensor.zeros([0, 3]), "Tensor([], shape=[0, 3], dtype=f32)"],
    [
      Tensor.arange(4, "i32").reshape([2, 2, 1]),
      "Tensor([[[0],\n         [1]],\n\n        [[2],\n         [3]]], dtype=i32)",
    ],
    [Tensor.arange(2000, "i32"), "Tensor([   0,    1,    2, ..., 1997, 1998, 1999], shape=[2000], dtype=i32)"],
    [
      Tensor.arange(20, "i32"),
      "Tensor([ 0,  1,  2,  3,  4,  5,  6,  7,  8,  9, 10, 11, 12, 13, 14, 15,\n        16, 17, 18, 19], dtype=i32)",
    ],
  ])("case %#", (tensor, text) => {
    expect([String(tensor), `${tensor}`, inspect(tensor)]).toEqual([text, text, text]);
  });

  test("it never throws", () => {
    expect(String(new GraphScope("g").inputDyn("x", ["n"]))).toBe("Tensor(f32[n], traced)");
    expect(String(Tensor.from([1]).gather(Tensor.indexVec([4])))).toMatch(/out of range/);
    expect(String(Tensor.ones([1]).to(watchedDevice({ waits: true })))).toMatch(/await data\(\)/);
  });
});

describe("devices", () => {
  test("an unplaced tensor follows the ones it meets, else the default device when it is computed", () => {
    const [other, later] = [watchedDevice(), watchedDevice()];
    const unplaced = Tensor.from([1]).add(1);
    const met = unplaced.mul(Tensor.from([3]).to(other));
    const alone = unplaced.neg();
    setDefaultDevice(later);
    expect([met.item(), alone.item(), met.device, alone.device]).toEqual([6, -2, other, undefined]);
    expect([device(), other, later].map(({ runs }) => runs.length)).toEqual([0, 1, 1]);
    expect(alone.add(met).item()).toBe(4);
  });

  test("two placed devices do not mix without to", () => {
    const [left, right] = [watchedDevice({ name: "left" }), watchedDevice({ name: "right" })];
    const [a, b] = [Tensor.ones([1]).to(left).add(1), Tensor.from([3]).to(right)];
    expect(() => a.add(b)).toThrow(/^add: .*left and right.*to\(device\)/);
    expect(() => jit((x: Tensor, y: Tensor) => [x, y])(a, b)).toThrow(DeviceError);
    expect(a.to(right).mul(b).item()).toBe(6);
    expect([left.runs.length, right.runs.length]).toEqual([1, 1]);
    expect(() => a.to(Promise.resolve(left) as never)).toThrow(/await it/);
  });

  test("host data is uploaded once for each device, without a copy", () => {
    const other = watchedDevice();
    const x = Tensor.from([1, 2]);
    for (const placed of [x, x.to(other), x, x.to(other)]) placed.neg().dataSync();
    expect([device().uploads, other.uploads]).toEqual([["shared"], ["shared"]]);
  });

  test("a device that must be waited for is read asynchronously, also on the way to another", async () => {
    const gpu = watchedDevice({ waits: true });
    const x = Tensor.from([1, 2]).to(gpu).mul(2);
    expect(() => x.dataSync()).toThrow(/await data\(\)/);
    const back = jit((y: Tensor) => y.add(1))(x.to(device()));
    expect(await back.to(gpu).neg().toArrayAsync()).toEqual([-3, -5]);
    expect(await (await x.neg().gt(-3).nonzeroAsync()).toArrayAsync()).toEqual([[0]]);
    expect(await (await x.maskedSelectAsync(x.gt(3))).itemAsync()).toBe(4);
    expect(await (await x.compressAsync(x.lt(3))).itemAsync()).toBe(2);
  });

  test("overlapping reads of tensors with shared ancestors each get their answer", async () => {
    const chain = [Tensor.from([1]).to(watchedDevice({ waits: true }))];
    for (let i = 0; i < 12; i++) chain.push(chain[i]!.add(chain[i]!));
    const reads = [12, 3, 12, 7, 11, 5].map(async (i) => [
      await chain[i]!.neg().itemAsync(),
      await chain[i]!.itemAsync(),
      i,
    ]);
    for (const [negated, value, i] of await Promise.all(reads)) expect([negated, value]).toEqual([-(2 ** i!), 2 ** i!]);
  });
});

describe("faults", () => {
  const table = Tensor.from([1, 2]);

  test("a fault is raised by each read that depends on it, and by no other", async () => {
    const healthy = table.mul(2);
    const faulty = healthy.gather(Tensor.indexVec([2]));
    expect(() => faulty.dataSync()).toThrow(DataError);
    await expect(faulty.add(1).data()).rejects.toThrow(/out of range/);
    expect(() => faulty.to(watchedDevice()).neg().item()).toThrow(/out of range/);
    expect(healthy.sum().item()).toBe(6);
    expect(() => Tensor.indexVec([1]).floorDiv(0).item()).toThrow(/zero/);
  });

  test("neither jit nor a long chain raises one early", () => {
    const [good, bad] = jit((i: Tensor) => [i.neg(), table.gather(i)])(Tensor.indexVec([5]));
    expect(good!.item()).toBe(-5);
    for (let chain of [bad!, jit((x: Tensor) => x.neg())(bad!.to(watchedDevice()))]) {
      for (let i = 0; i < 600; i++) chain = chain.add(1);
      expect(() => chain.item()).toThrow(/out of range/);
    }
  });
});

describe("a result that was given to the caller", () => {
  const ramp = () => Tensor.from(Float32Array.from({ length: 5000 }, (_, i) => i));
  const expected = Float32Array.from({ length: 5000 }, (_, i) => 2 * i + 1);

  test.each(["dataSync", "data"])("by %s can be changed without changing the tensor", async (method) => {
    for (let round = 0; round < 2; round++) {
      const y = method === "data" ? ramp().mul(2).add(1) : ramp().add(0.5).mul(2);
      const mine = await y[method]();
      expect(mine).toEqual(expected);
      mine.fill(-1);
      expect(await y[method]()).toEqual(expected);
      expect(y.neg().neg().dataSync()).toEqual(expected);
    }
  });

  test("is not the array of an overlapping view", async () => {
    const y = ramp().add(ramp()).add(1);
    const [mine, view] = await Promise.all([y.data(), y.view()]);
    mine.fill(-1);
    expect(view).toEqual(expected);
  });

  test("raises its fault at every read", () => {
    const y = ramp().gather(ramp().add(1).cast("i32"));
    for (let round = 0; round < 2; round++) expect(() => y.dataSync()).toThrow(/5000/);
  });

  test("widens a half type as the host does", () => {
    const halves = ramp().div(7).cast("f16");
    expect(halves.dataSync()).toEqual(
      Float32Array.from(Tensor.from(ramp().div(7).dataSync(), [5000], "f16").dataSync()),
    );
  });
});
