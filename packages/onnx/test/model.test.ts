import { reference } from "@rlx/runtime";
import { DataError, jit, mapTree, Tensor, valueAndGrad, vmap } from "@rlx/tensor";
import { describe, expect, test } from "vitest";
import { loadOnnx } from "../src/index.ts";
import { f32, floats, graph, i32, i64, model, node } from "./build.ts";
import { expectSameOutputs } from "./oracle.ts";

const weights = { table: floats(5, 4), w: floats(3, 4), b: floats(3), eps: f32(0.5), order: i64([2, 0, 1]) };
const bytes = model(
  graph(
    ["ids i64[batch]"],
    [
      "e = Gather table, ids",
      node("h = Gemm e, w, b", { transB: 1 }),
      "t = Tanh h",
      "u = Mul t, eps",
      node("y = Gather u, order", { axis: 1 }),
    ],
    ["y f32[batch, 3]"],
    weights,
  ),
  { producerName: "hand", metadataProps: [{ key: "licence", value: "MIT" }] },
);
const byHand = ({ table, w, b }, ids) =>
  table.gather(ids).matmul(w.transpose()).add(b).tanh().mul(0.5).gather(weights.order, 1);
const ids = i64([4, 0]);

test("a model describes itself", async () => {
  const own = await loadOnnx(bytes);
  expect(own.inputs).toEqual([{ name: "ids", dtype: "i64", dims: ["batch"], isSequence: false, isOptional: false }]);
  expect(own.outputs).toMatchObject([{ name: "y", dtype: "f32", dims: ["batch", 3] }]);
  expect(Object.keys(own.params)).toEqual(["table", "w", "b"]);
  expect(own.info).toMatchObject({
    producer: "hand",
    opsets: { "ai.onnx": 21 },
    metadata: { licence: "MIT" },
    operators: { Gather: 2 },
  });
});

test("loading leaves the caller's bytes alone, and does not depend on them", async () => {
  const copy = bytes.slice();
  const own = await loadOnnx(copy);
  expect(copy).toEqual(bytes);
  copy.fill(0);
  await expectSameOutputs(await own.run({ ids }), { y: byHand(weights, ids) });
});

test("weights at every alignment and of every width are read in place", async () => {
  const entries = Array.from({ length: 24 }, (_, n) => [
    "w".repeat(n + 1),
    floats(3).cast(["f32", "f64", "f16"][n % 3]),
  ]);
  const own = await loadOnnx(model(graph([], [], ["w"], Object.fromEntries(entries))));
  await expectSameOutputs(own.params, Object.fromEntries(entries), 0);
  const singles = Object.values(own.params).filter(({ dtype }) => dtype === "f32");
  expect(new Set(await Promise.all(singles.map(async (tensor) => (await tensor.view()).buffer))).size).toBe(1);
});

describe("apply", () => {
  test("has the gradients of the same function written by hand", async () => {
    const own = await loadOnnx(bytes);
    const [loss, grads] = jit(valueAndGrad((params) => own.apply(params, { ids }).y.square().sum()))(own.params);
    const [expectedLoss, expected] = valueAndGrad((params) => byHand(params, ids).square().sum())(own.params);
    await expectSameOutputs({ loss, ...grads }, { loss: expectedLoss, ...expected });
  });

  test("never lets a step that donates the params change what run gives", async () => {
    const own = await loadOnnx(bytes);
    const moved = jit((params) => mapTree(params, (x) => x.add(1)), { donate: [0] })(own.params);
    expect(moved.b.dataSync()).toEqual(weights.b.add(1).dataSync());
    await expectSameOutputs(await own.run({ ids }), { y: byHand(weights, ids) });
  });

  test("works under vmap", async () => {
    const own = await loadOnnx(bytes);
    const batches = i64([
      [1, 2],
      [3, 0],
    ]);
    await expectSameOutputs(
      { y: vmap((ids) => own.apply(own.params, { ids }).y)(batches) },
      { y: vmap((ids) => byHand(weights, ids))(batches) },
    );
  });

  test("names a param that is missing, unknown or misshapen", async () => {
    const { params, ...own } = await loadOnnx(bytes).then((own) => ({
      params: own.params,
      apply: (given) => own.apply(given, { ids }),
    }));
    expect(() => own.apply({ ...params, b: undefined })).toThrow('the param "b" is missing');
    expect(() => own.apply({ ...params, c: params.b })).toThrow('unknown param "c"');
    expect(() => own.apply({ ...params, b: floats(4) })).toThrow('"b" must be f32[3], got f32[4]');
  });
});

describe("run", () => {
  test("takes other params, a device, a profiler and a signal", async () => {
    const own = await loadOnnx(bytes);
    const params = { ...own.params, b: floats(3) };
    const kernels = [];
    await expectSameOutputs(await own.run({ ids }, { params, onKernel: (kernel) => kernels.push(kernel) }), {
      y: byHand(params, ids),
    });
    expect(kernels.length).toBeGreaterThan(0);
    await expect(own.run({ ids }, { signal: AbortSignal.abort(new Error("stop")) })).rejects.toThrow("stop");

    const device = reference();
    const { y } = await (await loadOnnx(bytes, { device })).run({ ids });
    expect(y.device).toBe(device);
  });

  test("casts an input if no value changes", async () => {
    const own = await loadOnnx(bytes);
    for (const given of [i32([4, 0]), f32([4, 0])]) {
      await expectSameOutputs(await own.run({ ids: given }), { y: byHand(weights, ids) });
      await expectSameOutputs(own.apply(own.params, { ids: given }), { y: byHand(weights, ids) });
    }
    for (const value of [1.5, Number.NaN, 1e30]) {
      await expect(own.run({ ids: f32([value]) })).rejects.toThrow(/the input "ids" must be i64, which cannot hold/);
    }
    const float = await loadOnnx(model(graph(["x f32[1]"], ["y = Neg x"], ["y"])));
    await expect(float.run({ x: i64([2 ** 24 + 1]) })).rejects.toThrow("cannot hold the 16777217");
  });

  test.each([
    [{}, 'the input "ids" is missing'],
    [{ ids, mask: ids }, 'unknown input "mask": the inputs are "ids"'],
    [{ ids: i64([[1]]) }, 'the input "ids" must be i64[batch], got i64[1, 1]'],
    [{ ids: [1, 2] }, 'the input "ids" must be a Tensor'],
    [ids, "expected an object with a tensor for each input"],
  ])("refuses bad inputs: %#", async (inputs, message) => {
    await expect((await loadOnnx(bytes)).run(inputs)).rejects.toThrow(message);
  });

  test("reports a fault in the data, and goes on working", async () => {
    const own = await loadOnnx(bytes);
    await expect(own.run({ ids: i64([5]) }).then(({ y }) => y.data())).rejects.toThrow(DataError);
    await expectSameOutputs(await own.run({ ids }), { y: byHand(weights, ids) });
    own.close();
    await expect(own.run({ ids })).rejects.toThrow("closed");
  });

  test("keeps f16 as f16", async () => {
    const w = floats(4, 3).cast("f16");
    const x = floats(2, 4).cast("f16");
    const own = await loadOnnx(model(graph(["x f16[n, 4]"], ["h = MatMul x, w", "y = Softmax h"], ["y"], { w })));
    await expectSameOutputs(await own.run({ x }), { y: x.matmul(w).softmax() }, 1e-3);
  });

  test("draws anew in each run, unless the node has a seed", async () => {
    const nodes = [
      node("a = RandomNormal", { shape: [4000], mean: 2.5, scale: 0.5 }),
      node("b = RandomUniformLike a", { seed: 1.5, low: 0.5 }),
      "c = Bernoulli b",
    ];
    const own = await loadOnnx(model(graph([], nodes, ["a", "b", "c"])));
    const [first, second] = [await own.run(), await own.run()];
    expect(first.a.dataSync()).not.toEqual(second.a.dataSync());
    expect(first.b.dataSync()).toEqual(second.b.dataSync());
    const moments = [first.a.mean(), first.a.std(), first.b.mean(), first.c.mean()].map((own) => own.item());
    for (const [n, expected] of [2.5, 0.5, 0.75, 0.75].entries())
      expect(Math.abs(moments[n] - expected)).toBeLessThan(0.06);
  });

  test("takes and gives sequences and optional values", async () => {
    const tensorType = { value: { case: "tensorType", value: { elemType: 1 } } };
    const wrapped = (name, kind) => ({ name, type: { value: { case: kind, value: { elemType: tensorType } } } });
    const ports = [wrapped("list", "sequenceType"), wrapped("extra", "optionalType")];
    const own = await loadOnnx(
      model(graph(ports, ["y = SequenceErase list", "has = OptionalHasElement extra"], ["y", "has"])),
    );
    const list = [floats(2), floats(3, 1)];
    await expectSameOutputs(await own.run({ list }), { y: list.slice(0, 1), has: Tensor.from(false) });
    await expectSameOutputs(await own.run({ list: [list[0]], extra: floats(1) }), { y: [], has: Tensor.from(true) });
  });
});
