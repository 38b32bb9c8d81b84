import { DataError, Graph, shape, toDot } from "@rlx/ir";
import { availableTargets, cpu } from "@rlx/runtime-cpu";
import { describe, expect, test } from "vitest";
import { compile, load, reference } from "../src/index.ts";

const f32 = (values, dims = [values.length]) => ({ dtype: "f32", shape: dims, data: Float32Array.from(values) });
const i32 = (value) => ({ dtype: "i32", shape: [], data: Int32Array.of(value) });
const lists = (tensors) => tensors.map(({ data }) => [...data]);
const ramp = (length) => Array.from({ length }, (_, i) => i % 7);

function graphOf(shapes, build) {
  const g = new Graph();
  g.setOutputs(build(g, ...Object.entries(shapes).map(([name, own]) => g.input(name, own))));
  return g;
}

const [scalar, counter] = [shape([]), shape([], "i32")];

/** The running total of `xs * scale`, and each total before a step. */
const runningTotal = (reverse) =>
  graphOf({ xs: shape(["n"]), scale: scalar }, (g, xs, scale) => {
    const body = graphOf({ total: scalar, x: scalar, scale: scalar }, (b, total, x, own) => [
      b.add(total, b.mul(x, own)),
      total,
    ]);
    const op = { kind: "scan", body, carryCount: 1, sliceCount: 1, length: "n", reverse };
    const [total, before] = g.opAll(op, [g.constant(0), xs, scale]);
    return [total, g.add(before, g.reverse(xs, 0))];
  });

const doubling = graphOf({ x: shape([2]), steps: counter, divisor: counter }, (g, x, steps, divisor) => {
  const shapes = { x: shape([2]), i: counter, end: counter };
  const condition = graphOf(shapes, (b, _, i, end) => [b.lt(i, end)]);
  const body = graphOf(shapes, (b, own, i) => [b.add(own, own), b.add(i, b.constant(1, "i32"))]);
  const loop = { kind: "whileLoop", condition, body, carryCount: 2 };
  return [g.opAll(loop, [x, g.constant(0, "i32"), g.div(steps, divisor)])[0], g.neg(x)];
});

const choice = graphOf({ x: shape([3]), i: counter }, (g, x, i) => {
  const shapes = { x: shape([3]), i: counter };
  const whenTrue = graphOf(shapes, (b, own, index) => [b.gather(own, index, 0)]);
  const whenFalse = graphOf(shapes, (b, own) => [b.sum(own)]);
  return g.opAll({ kind: "cond", whenTrue, whenFalse }, [g.lt(i, g.constant(3, "i32")), x, i]);
});

const devices = [["reference", reference()], ...availableTargets().map((target) => [target, cpu({ target })])];

describe.each(devices)("on %s", (_, device) => {
  test.each([0, 1, 31, 32, 33, 1100])("a scan of %i steps goes either way", async (length) => {
    const xs = ramp(length);
    for (const reverse of [false, true]) {
      const before = [];
      let total = 0;
      for (const i of reverse ? [...xs.keys()].reverse() : xs.keys()) {
        before[i] = total + xs[length - 1 - i];
        total += 2 * xs[i];
      }
      const model = compile(runningTotal(reverse), device);
      const inputs = { xs: f32(xs), scale: f32([2], []) };
      expect(lists(model.runSync(inputs))).toEqual([[total], before]);
      expect(lists(await model.run(inputs))).toEqual([[total], before]);
    }
  });

  test("a loop that never runs returns a copy of its start", async () => {
    const model = compile(doubling, device);
    const x = f32([1, 3]);
    expect(lists(await model.run({ x, steps: i32(4), divisor: i32(1) }))[0]).toEqual([16, 48]);
    model.runSync({ x, steps: i32(0), divisor: i32(1) })[0].data.fill(9);
    expect([...x.data]).toEqual([1, 3]);
  });

  test("a fault in a predicate belongs to the loop's results alone", async () => {
    const args = [f32([1, 3]), i32(4), i32(0)].map(({ data, ...type }) =>
      device.upload({ ...type, storage: data }, "shared"),
    );
    const loaded = load(doubling, device);
    for (const [looped, unrelated] of [loaded.runSync(args), await loaded.run(args)]) {
      await expect(device.read(looped, "shared")).rejects.toThrow(DataError);
      expect([...(await device.read(unrelated, "shared"))]).toEqual([-1, -3]);
    }
  });

  test("only the branch that is taken can fault", () => {
    const model = compile(choice, device);
    const run = (i) => lists(model.runSync({ x: f32([1, 2, 4]), i: i32(i) }));
    expect([run(1), run(9)]).toEqual([[[2]], [[7]]]);
    expect(() => run(-9)).toThrow(DataError);
  });

  test("a long loop lets timers run, keeps its inputs, and can be aborted", async () => {
    const model = compile(doubling, device);
    const endless = model.run(
      { x: f32([1, 3]), steps: i32(2 ** 30), divisor: i32(1) },
      { signal: AbortSignal.timeout(30) },
    );
    await expect(endless).rejects.toThrow(/timeout/);
    const x = f32([1, 3]);
    const pending = model.run({ x, steps: i32(2), divisor: i32(1) });
    x.data.fill(0);
    expect(lists(await pending)).toEqual([
      [4, 12],
      [-1, -3],
    ]);
  });

  test("a composite holds at a size of 0, where its decomposition for symbols does not", () => {
    const g = graphOf({ x: shape([2, "n"]) }, (b, x) => [
      b.softmax(x),
      b.pad(
        x,
        [
          [0, 0],
          ["n", 0],
        ],
        "edge",
      ),
    ]);
    expect(
      compile(g, device)
        .runSync({ x: f32([], [2, 0]) })
        .map((y) => y.shape),
    ).toEqual([
      [2, 0],
      [2, 0],
    ]);
  });

  describe.each([5, 1001])("with %i elements, donated memory", (count) => {
    const [a, b] = [ramp(count), ramp(count).map((x) => x * x)];
    const vector = shape([count]);
    const upload = (values) =>
      device.upload({ dtype: "f32", shape: [count], storage: Float32Array.from(values) }, "shared");
    test.each([
      ["is updated", (g, x, y) => [g.add(x, y), g.mul(g.add(x, y), y)]],
      [
        "takes a product",
        (g, x, y) => [g.add(x, g.matmul(g.expand(g.unsqueeze(g.sign(y), 1), [count, 3]), g.narrow(y, 0, 1, 3))), y],
      ],
      ["is swapped", (_, x, y) => [y, x]],
      ["is reversed", (g, x, y) => [g.reverse(x, 0), g.add(x, y)]],
      ["is normalised", (g, x, y) => [g.sub(x, g.max(x)), g.add(y, g.sum(x))]],
      [
        "has a slice replaced",
        (g, x, y) => [g.updateSlice(x, g.narrow(y, 0, 2, 2), 0, g.cast(g.select(y, 0, 1), "i32")), y],
      ],
    ])("%s", (_, build) => {
      const graph = graphOf({ x: vector, y: vector }, build);
      const [loaded, model] = [load(graph, device), compile(graph, reference())];
      let [tensors, expected] = [
        [upload(a), upload(b)],
        [f32(a), f32(b)],
      ];
      for (let step = 0; step < 3; step++) {
        tensors = loaded.runSync(tensors, { donated: [0, 1] });
        expected = model.runSync({ x: expected[0], y: expected[1] });
        expect(tensors.map((own) => [...device.readSync(own, "shared")])).toEqual(lists(expected));
      }
      const twice = upload(a);
      const results = loaded.runSync([twice, twice], { donated: [0] });
      expect(results.map((own) => [...device.readSync(own, "shared")])).toEqual(
        lists(model.runSync({ x: f32(a), y: f32(a) })),
      );
    });
  });
});

test("a donated cache is updated where it is", () => {
  const device = cpu();
  const graph = graphOf({ cache: shape([4096]), at: counter }, (g, cache, at) => [
    g.updateSlice(cache, g.full([2], 1), 0, at),
  ]);
  const storage = new Float32Array(4096);
  const args = [
    { dtype: "f32", shape: [4096], storage },
    { dtype: "i32", shape: [], storage: Int32Array.of(7) },
  ];
  const [result] = load(graph, device).runSync(
    args.map((arg) => device.upload(arg, "shared")),
    { donated: [0] },
  );
  expect(device.readSync(result, "shared")).toBe(storage);
  expect([...storage.subarray(6, 10)]).toEqual([0, 1, 1, 0]);
});

test("a plan shows its loops, and a profile names each kernel that ran", () => {
  const model = compile(runningTotal(false), cpu());
  expect(String(model.plan)).toMatch(/n times:\n +plan body: \d kernels?/);
  expect(toDot(model.plan)).toContain("n times");
  const fused = [];
  model.runSync({ xs: f32(ramp(3)), scale: f32([2], []) }, { onKernel: (kernel) => fused.push(...kernel.fused) });
  expect(fused.filter((name) => name === "mul")).toHaveLength(3);
});

test("a device that cannot wait refuses runSync of a loop with a condition", () => {
  const device = { ...reference(), readSync: undefined };
  expect(() => load(doubling, device).runSync([])).toThrow(/await/);
});
