import { describe, expect, test, vi } from "vitest";
import { GraphScope, graph, jit, RlxError, setDefaultDevice, shape, Tensor } from "../src/index.ts";
import { kindsOf, useWatchedDevice, watchedDevice } from "./devices.ts";

const device = useWatchedDevice();
const vector = (...values: number[]): Tensor => Tensor.from(values);

test("it takes and gives trees, and passes other leaves through", () => {
  const step = jit(({ layers, x }: { layers: { w: Tensor }[]; x: Tensor }, label: string) => ({
    outputs: layers.map(({ w }) => w.mul(x)),
    x,
    notes: [label, layers.length, null],
  }));
  for (const x of [2, 3]) {
    const result = step({ layers: [{ w: vector(1) }, { w: vector(4).add(1) }], x: vector(x) }, "a");
    expect([result.outputs.map((y) => y.item()), result.x.item(), result.notes]).toEqual([
      [x, 5 * x],
      x,
      ["a", 2, null],
    ]);
    result.notes.pop();
  }
  expect(jit(() => 3)()).toBe(3);
});

test("a key such as __proto__ is plain data", () => {
  const result = jit((tree: object) => tree)(Object.fromEntries([["__proto__", vector(1)]]));
  expect([Object.keys(result), Object.getPrototypeOf(result)]).toEqual([["__proto__"], Object.prototype]);
});

describe("the cache key", () => {
  test("is the structure, the shapes, the dtypes and the other leaves", () => {
    const fn = vi.fn((..._: unknown[]) => vector(0));
    const jitted = jit(fn);
    const [f, g] = [() => 1, () => 1];
    const calls = (x: Tensor): unknown[][] => [
      [x],
      [x, x],
      [[x, x]],
      [[x], x],
      [{ a: x }],
      [{ b: x }],
      [x.cast("i32")],
      [x.unsqueeze(0)],
      [x.tile([2])],
      ...[0, -0, 1, 1n, "1", "f32", NaN, true, null, undefined, f, g].map((leaf) => [x, leaf]),
    ];
    for (const x of [vector(1), vector(2)]) {
      for (const args of calls(x)) jitted(...args);
      expect(fn).toHaveBeenCalledTimes(calls(x).length);
    }
  });

  test("does not depend on which arguments are the same tensor", () => {
    const subtract = jit((a: Tensor, b: Tensor) => a.sub(b));
    const x = vector(5);
    expect([subtract(x, x).item(), subtract(x, vector(1)).item()]).toEqual([0, 4]);
  });

  test("the cache is bounded", () => {
    const fn = vi.fn((n: number) => n);
    const jitted = jit(fn);
    for (let n = 0; n < 1000; n++) jitted(n);
    fn.mockClear();
    expect([jitted(999), jitted(0), fn.mock.calls]).toEqual([999, 0, [[0]]]);
  });
});

test("results are never overwritten by later calls", () => {
  const double = jit((x: Tensor) => x.mul(2));
  const results = [1, 2, 3].map((x) => double(vector(x)));
  expect([results.map((y) => y.item()), device().prepared.length]).toEqual([[2, 4, 6], 1]);
});

describe("captured tensors", () => {
  test("data becomes params, scalars literals, and what the function makes is part of its graph", () => {
    const w = vector(2, 3);
    const fn = jit((x: Tensor) => x.mul(w).add(w.neg()).add(1));
    expect(kindsOf(fn.plan(vector(0, 0)).source)).toEqual(["input", "param", "mul", "neg", "add", "literal", "add"]);
    expect(fn(vector(2, 2)).toArray()).toEqual([3, 4]);
  });

  test("a lazy one is evaluated once", () => {
    const w = vector(1, 2).exp().log();
    const fn = jit((x: Tensor) => x.add(w));
    for (const x of [1, 2, 3]) expect(fn(vector(x)).sum().item()).toBeCloseTo(3 + 2 * x);
    expect(device().runs.filter(({ plan }) => kindsOf(plan.source).includes("exp"))).toHaveLength(1);
  });

  test("one that does not depend on the arguments can be read while tracing", () => {
    const count = vector(1).add(1);
    expect(jit((x: Tensor) => x.tile([count.item()]).add(count))(vector(1)).toArray()).toEqual([3, 3]);
  });
});

describe("within another trace", () => {
  const double = jit((x: Tensor) => x.mul(2));

  test("it is inlined", () => {
    expect(jit((x: Tensor) => double(double(x)).add(1))(vector(1)).item()).toBe(5);
    expect(device().runs).toHaveLength(1);
    expect(kindsOf(graph("g", (s) => double(s.input("x", shape([1])))))).toEqual(["input", "literal", "mul"]);
  });

  test("it may capture an outer tracer, which is never cached", () => {
    let outerValue = vector(0);
    const inner = jit((y: Tensor) => y.add(outerValue));
    const outer = jit((x: Tensor) => {
      outerValue = x.neg();
      return inner(vector(10));
    });
    expect([outer(vector(1)).toArray(), outer(vector(2)).toArray(), outer(vector(3, 4)).toArray()]).toEqual([
      [9],
      [8],
      [7, 6],
    ]);

    for (const scope of [new GraphScope("a"), new GraphScope("b")]) {
      outerValue = scope.input("x", shape([1]));
      scope.setOutputs(inner(vector(10)));
      expect(kindsOf(scope.finish())).toEqual(["input", "constant", "add"]);
    }
  });
});

test("it runs where its arguments or captures are placed, else on the default device, from one trace", () => {
  const [placed, later] = [watchedDevice(), watchedDevice()];
  const fn = vi.fn((x: Tensor) => x.neg());
  const negate = jit(fn);
  expect([negate(vector(1)).device, negate(vector(1).to(placed)).device]).toEqual([undefined, placed]);
  setDefaultDevice(later);
  negate(vector(1));
  const w = vector(1).to(placed);
  expect(jit((x: Tensor) => x.add(w))(vector(1)).device).toBe(placed);
  expect([fn.mock.calls.length, ...[device(), placed, later].map(({ runs }) => runs.length)]).toEqual([1, 1, 2, 1]);
});

test("misuse is refused, and jit works afterwards", () => {
  const loop: unknown[] = [];
  loop.push(loop);
  const identity = jit((x: unknown) => x);
  expect(() => identity(loop)).toThrow(/contain itself/);
  expect(() => identity(Int32Array.of(1))).toThrow(/Tensor.from/);
  expect(() => jit(async (x: Tensor) => x)(vector(1))).toThrow(/synchronous/);
  expect(() => jit((x: Tensor) => x.nonzero())(vector(1))).toThrow(/cannot be traced/);
  expect(() => jit((x: Tensor) => x.matmul(vector(1, 2)))(vector(1))).toThrow(RlxError);
  expect(jit((x: Tensor) => x.neg()).plan(vector(1)).kernels).toHaveLength(1);
});
