import { compile } from "@rlx/runtime";
import { cpu } from "@rlx/runtime-cpu";
import { Tensor } from "@rlx/tensor";
import { expect, test } from "vitest";
import { loadOnnx } from "../src/index.ts";
import { f32, floats, graph, i64, model, node } from "./build.ts";
import { expectAgreement } from "./oracle.ts";

const constants = {
  zero: i64(0),
  one: i64(1),
  first: i64([0]),
  second: i64([1]),
  rest: i64([-1]),
  four: i64([4]),
  half: f32(0.5),
};
const lengthOfX = ["s = Shape x", "n = Gather s, one", "ns = Unsqueeze n, first"];
const lastGraph = async (own, inputs) => (await own.stages(inputs)).at(-1).graph;
const withLengths = (...lengths) => lengths.map((length) => ({ x: floats(2, length, 8) }));
const onX = (nodes, extra) =>
  model(graph(["x f32[batch, length, 8]"], [...lengthOfX, ...nodes], ["y"], { ...constants, ...extra }));

test("shape arithmetic leaves no node behind, and one graph serves every length", async () => {
  const nodes = [
    "b = Slice s, first, second",
    node("t = Concat b, ns, rest, four", { axis: 0 }),
    "r = Reshape x, t",
    "y = MatMul r, w",
  ];
  const own = await expectAgreement(onX(nodes, { w: floats(4, 3) }), ...withLengths(1, 5, 17));
  expect(own.graph.nodes.map(({ op }) => op.kind)).toEqual(["input", "param", "reshape", "matmul"]);
  expect(own.graph.outputs[0].shape.dims).toEqual(["batch", "length", 2, 3]);
  expect(own.plan.kernels).toHaveLength(1);
  for (const inputs of withLengths(2, 9)) expect(await lastGraph(own, inputs)).toBe(own.graph);
});

test("the graph runs by itself, given the params", async () => {
  const own = await loadOnnx(onX(["y = Mul x, w"], { w: floats(8) }));
  const compiled = compile(own.graph, cpu());
  const host = (tensor) => ({ dtype: tensor.dtype, shape: tensor.shape, data: tensor.dataSync() });
  compiled.setParam("w", host(own.params.w));
  const x = floats(2, 3, 8);
  expect(compiled.runSync({ x: host(x) })[0].data).toEqual(x.mul(own.params.w).dataSync());
});

test("a slice that a length may outrun is right on both sides of the limit", async () => {
  const front = onX(["y = Slice table, first, ns"], { table: floats(6, 2) });
  expect((await expectAgreement(front, ...withLengths(3, 6, 7, 0, 20))).assumptions).toEqual(["length <= 6"]);
  await expectAgreement(
    onX(["m = Neg ns", "y = Slice table, m, rest"], { table: floats(6, 2) }),
    ...withLengths(3, 6, 7, 0, 1),
  );
});

test("symbols of different names broadcast as their sizes do", async () => {
  const cases = [
    [3, 3],
    [1, 4],
    [4, 1],
    [1, 1],
    [0, 1],
  ].map(([n, m]) => ({ a: floats(n), b: floats(m) }));
  const own = await expectAgreement(model(graph(["a f32[n]", "b f32[m]"], ["y = Sub a, b"], ["y"])), ...cases);
  await expect(own.run({ a: floats(2), b: floats(3) })).rejects.toThrow(
    /Sub "y": sub: f32\[2\] and f32\[3\] do not broadcast/,
  );
});

test("one name for sizes that differ is forgiven where the model can run, and named where it cannot", async () => {
  const inputs = { a: floats(2), b: floats(3) };
  const withNode = (own) => loadOnnx(model(graph(["a f32[n]", "b f32[n]"], [own], ["y"])));
  expect((await (await withNode(node("y = Concat a, b", { axis: 0 }))).run(inputs)).y.shape).toEqual([5]);
  await expect((await withNode("y = Add a, b")).run(inputs)).rejects.toThrow('the size n is 2 in "a" but 3 in "b"');
});

test("float arithmetic on a size is imported for each size", async () => {
  const nodes = [
    node("f = Cast ns", { to: 1 }),
    "h = Mul f, half",
    "r = Sqrt h",
    "c = Ceil r",
    node("k = Cast c", { to: 7 }),
    "y = Slice x, first, k, second",
  ];
  const own = await expectAgreement(onX(nodes), ...withLengths(1, 8, 9, 30));
  expect(own.graph).toBeUndefined();
});

test("integer division, remainders and ranges of sizes follow ONNX at every length", async () => {
  const nodes = [
    "d = Sub ns, four",
    "q = Div d, three",
    "r = Mod d, three",
    "top = Max d, second",
    "u = Range n, one, down",
    node("y = Concat q, r, top, u", { axis: 0 }),
  ];
  await expectAgreement(onX(nodes, { three: i64([3]), down: i64(-2) }), ...withLengths(0, 1, 2, 3, 4, 5, 6, 11));
});

test("a size that data decides is a symbol, so the stages serve every count", async () => {
  const nodes = [
    "big = Greater x, half",
    "places = NonZero big",
    "row = Gather places, zero",
    "kept = Gather x, row",
    "count = Shape kept",
    "k = Min count, four",
    "y, i = TopK kept, k",
  ];
  const cases = [0, 2, 4, 9].map((count) => ({ x: Tensor.arange(12).sub(11.2 - count) }));
  const own = await expectAgreement(model(graph(["x f32[12]"], nodes, ["y", "i"], constants)), ...cases);
  expect(new Set(await Promise.all(cases.map((inputs) => lastGraph(own, inputs)))).size).toBe(1);
});

test("imports for the values of an input are kept, but only so many", async () => {
  const own = await loadOnnx(model(graph(["s i64[1]"], ["y = ConstantOfShape s"], ["y"])));
  const earliest = await lastGraph(own, { s: i64([0]) });
  expect(await lastGraph(own, { s: i64([0]) })).toBe(earliest);
  const runs = await Promise.all(Array.from({ length: 50 }, (_, n) => own.run({ s: i64([n + 1]) })));
  expect(runs.map(({ y }) => y.size)).toEqual(runs.map((_, n) => n + 1));
  expect(await lastGraph(own, { s: i64([0]) })).not.toBe(earliest);
});

test("an input of unknown rank is imported for each shape", async () => {
  await expectAgreement(model(graph(["x f32"], ["y = Softmax x"], ["y"])), { x: floats(3) }, { x: floats(2, 3, 4) });
});

test("a deep chain in any order imports without recursion", async () => {
  const depth = 20000;
  const nodes = Array.from({ length: depth }, (_, n) => `v${n + 1} = Neg v${n}`).reverse();
  const own = await loadOnnx(model(graph(["v0 f32[n]"], nodes, [`v${depth}`])));
  expect(own.graph.nodes).toHaveLength(depth + 1);
});
