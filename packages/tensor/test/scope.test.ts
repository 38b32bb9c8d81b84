import { type Graph, toHost } from "@rlx/ir";
import { compile, reference } from "@rlx/runtime";
import { expect, test } from "vitest";
import { GraphScope, graph, graphWith, jit, shape, Tensor } from "../src/index.ts";
import { kindsOf, useWatchedDevice } from "./devices.ts";

const device = useWatchedDevice();

function run(g: Graph, x: number[]): number[][] {
  const outputs = compile(g, reference()).runSync({
    x: { dtype: "f32", shape: [x.length], data: Float32Array.from(x) },
  });
  return outputs.map(({ data }) => Array.from(data as Float32Array));
}

test("graph's outputs are what build returns: one tensor or a list", () => {
  const one = graph("one", (s) => s.input("x", shape([2])).mul(2));
  const two = graph("two", (s) => s.input("x", shape([2])).chunk(2, 0));
  expect([one.name, run(one, [1, 2]), run(two, [1, 2])]).toEqual(["one", [[2, 4]], [[1], [2]]]);
  expect(() => graph("none", () => undefined as never)).toThrow(/expected a tensor/);
});

test("graphWith returns what build did, and leaves the outputs to setOutputs", () => {
  const [g, y] = graphWith("g", (s) => s.value(s.input("x", shape([1])).neg()));
  expect(g.outputs).toEqual([]);
  g.setOutputs([y]);
  expect(run(g, [3])).toEqual([[-3]]);

  const [set, label] = graphWith("g", (s) => {
    s.setOutputs([s.input("x", shape([1])).square()]);
    return "label";
  });
  expect([run(set, [3]), label]).toEqual([[[9]], "label"]);
});

test("declared inputs and params stay when unused, but other tensors enter only as ancestors, and once", () => {
  const data = Tensor.from([1, 2]);
  const g = graph("g", (s) => {
    const x = s.input("x", shape([2]));
    s.input("unused", shape([1]));
    s.param("w", shape([1]));
    x.exp();
    const sum = x.add(data);
    expect(s.value(sum)).toBe(s.value(sum));
    return [sum.mul(data), sum];
  });
  expect(kindsOf(g)).toEqual(["input", "input", "param", "constant", "add", "mul"]);
});

test("data becomes constants, scalars literals, and a tensor may enter several graphs", () => {
  const [pending, computed] = [Tensor.from([1]).neg(), Tensor.from([2]).neg()];
  computed.item();
  for (const name of ["first", "second"]) {
    const g = graph(name, (s) =>
      s
        .input("x", shape([1]))
        .add(pending)
        .mul(computed)
        .add(0.5),
    );
    const constants = g.nodes.flatMap(({ op }) => (op.kind === "constant" ? [toHost(op.tensor).data[0]] : []));
    expect([constants, kindsOf(g).includes("literal"), run(g, [4])]).toEqual([[1, -2], true, [[-5.5]]]);
  }
  expect(pending.item()).toBe(-1);
});

test("scalar, constant and cat", () => {
  const s = new GraphScope("g");
  expect([s.scalar(1).dtype, s.constant(1, "u8").dtype]).toEqual(["f32", "u8"]);
  expect(() => s.constant(300, "u8")).toThrow(/300/);
  const x = s.input("x", shape([1]));
  s.setOutputs(s.cat([x.add(s.scalar(0.5)), x.mul(s.constant(3, "u8"))], 0));
  expect(run(s.finish(), [2])).toEqual([[2.5, 6]]);
});

test("graph() is a snapshot", () => {
  const s = new GraphScope("g");
  const x = s.input("x", shape([1]));
  s.setOutputs(x.neg());
  const snapshot = s.graph();
  s.setOutputs(x.square());
  expect([kindsOf(snapshot), run(snapshot, [3]), run(s.finish(), [3])]).toEqual([["input", "neg"], [[-3]], [[9]]]);
});

test("dynamic dims pass through ops, slices and jitted functions", () => {
  const centre = jit((x: Tensor) => x.sub(x.mean()));
  const g = graph("g", (s) => {
    const x = s.inputDyn("x", [s.freshSymbol()], "f32");
    return [centre(x), x.slice([1, null]), x.slice([null, null, -2]), x.slice(-1), Tensor.ones(x.dims)];
  });
  expect(run(g, [1, 2, 6])).toEqual([[-2, -1, 3], [2, 6], [6, 1], [6], [1, 1, 1]]);
  expect(run(g, [4, 2])).toEqual([[1, -1], [2], [2], [2], [1, 1]]);
});

test("a fresh symbol is no other symbol", () => {
  const s = new GraphScope("g");
  const first = s.freshSymbol();
  const next = first.replace(/\d+/, (digits) => String(Number(digits) + 1));
  s.inputDyn("x", [next]);
  expect(new Set([first, next, s.freshSymbol(), new GraphScope("h").freshSymbol()]).size).toBe(4);
});

test("another scope's input is refused", () => {
  const foreign = new GraphScope("other").input("x", shape([1]));
  expect(() => graph("g", (s) => s.input("x", shape([1])).add(foreign))).toThrow(/another scope/);
});

test("a chain of 100,000 ops is adopted whole", () => {
  const g = graph("deep", (s) => {
    let x = s.input("x", shape([1]));
    for (let i = 0; i < 100_000; i++) x = x.neg();
    return x;
  });
  expect([g.nodes.length, device().runs.length]).toEqual([100_001, 0]);
});
