import { gradGraph } from "@rlx/ir";
import { compile, reference } from "@rlx/runtime";
import { cpu } from "@rlx/runtime-cpu";
import { beforeEach, describe, expect, test } from "vitest";
import {
  checkpoint,
  cond,
  grad,
  graph,
  hvp,
  jit,
  jvp,
  scan,
  setDefaultDevice,
  stack,
  Tensor,
  treeLeaves,
  vmap,
  whileLoop,
} from "../src/index.ts";
import { expectClose } from "./closeness.ts";
import { kindsOf, watchedDevice } from "./devices.ts";

const vector = (...values: number[]) => Tensor.from(values);
const root = (x: Tensor) =>
  cond(
    x.gt(0),
    (y) => y.sqrt(),
    (y) => y.neg(),
    x,
  );
const doubled = (x: Tensor) =>
  whileLoop(
    ({ y }) => y.lt(10),
    ({ y, steps }) => ({ steps: steps.add(1), y: y.mul(2) }),
    { y: x, steps: Tensor.zeros([], "i32") },
  );

describe.each([
  ["reference", reference()],
  ["cpu", cpu()],
] as const)("on %s", (_, device) => {
  beforeEach(() => setDefaultDevice(device));

  test("scan carries a tree, stacks its outputs, and runs either way", () => {
    const step = (sum: Tensor, x: Tensor) => [sum.add(x), { before: sum }] as const;
    const [total, { before }] = scan(step, Tensor.zeros([]), vector(1, 2, 3), { reverse: true });
    expect([total.item(), before.toArray()]).toEqual([6, [5, 3, 0]]);
    expect(scan((x) => [x.mul(2), null], Tensor.from(1), null, { length: 5 })[0].item()).toBe(32);
    expect(scan(step, Tensor.from(7), Tensor.zeros([0]))[0].item()).toBe(7);
    expect(grad((x) => scan(step, x, Tensor.zeros([0]))[0])(Tensor.from(7)).item()).toBe(1);
  });

  test("a recurrent net has the derivatives of its unrolled form", () => {
    const params = { w: Tensor.randn([3, 3], 1), xs: Tensor.randn([4, 2, 3], 2) };
    const cell = (w: Tensor, h: Tensor, x: Tensor) => h.matmul(w.transpose()).add(x).tanh();
    const looped = ({ w, xs }: typeof params) =>
      scan((h, x) => [cell(w, h, x), checkpoint(cell)(w, x, h)], Tensor.zeros([2, 3]), xs)[1]
        .square()
        .sum();
    const unrolled = ({ w, xs }: typeof params) => {
      let h = Tensor.zeros([2, 3]);
      const ys = [0, 1, 2, 3].map((t) => {
        const y = cell(w, xs.select(0, t), h);
        h = cell(w, h, xs.select(0, t));
        return y;
      });
      return stack(ys).square().sum();
    };
    const derivatives = (fn: typeof looped) => treeLeaves([jit(grad(fn))(params), hvp(fn, params, params)]);
    const expected = derivatives(unrolled);
    for (const [n, got] of derivatives(looped).entries()) expectClose(got, expected[n]!);
  });

  test("no gradient comes from the branch not taken, in a batch too", () => {
    const x = vector(4, -4);
    expect([4, -4].map((value) => jit(grad(root))(Tensor.from(value)).item())).toEqual([0.25, -1]);
    expect(vmap(grad(root))(x).toArray()).toEqual([0.25, -1]);
    expect(grad((y) => vmap(root)(y).sum())(x).toArray()).toEqual([0.25, -1]);
  });

  test("each member of a batch leaves a whileLoop in its own time", () => {
    const { y, steps } = vmap(doubled)(vector(1, 6, 20));
    expect([y.toArray(), steps.toArray()]).toEqual([
      [16, 12, 20],
      [4, 1, 0],
    ]);
    expect(jvp(doubled, [Tensor.from(3)], [Tensor.from(1)])[1].y.item()).toBe(4);
  });

  test("a graph with a symbolic length is differentiated once and runs at any length", async () => {
    const source = graph("loop", (s) => {
      const xs = s.inputDyn("xs", ["steps", 2]);
      const attended = xs.attention(xs, xs, { causal: true });
      return scan((h, x) => [h.mul(x).sin(), null], Tensor.ones([2]), attended.cumprod(0))[0].sum();
    });
    const model = compile(gradGraph(source, { wrt: "xs" }), device);
    for (const steps of [3, 70]) {
      const xs = Tensor.randRange([steps, 2], steps, 0.99, 1.02);
      const [, got] = await model.run({ xs: { dtype: "f32", shape: xs.shape, data: xs.dataSync() } });
      const fixed = (x: Tensor) =>
        x
          .attention(x, x, { causal: true })
          .cumprod(0)
          .split(1)
          .reduce((h, row) => h.mul(row).sin(), Tensor.ones([2]))
          .sum();
      expectClose(Tensor.from(got!.data), grad(fixed)(xs));
    }
  });
});

test("a loop is one node, however long", () => {
  const traced = graph("long", (s) =>
    grad((x) => scan((y) => [y.sin(), null], x, null, { length: 1e6 })[0])(s.inputDyn("x", [])),
  );
  expect(kindsOf(traced).filter((kind) => kind === "scan")).toHaveLength(2);
  expect(traced.nodes.length).toBeLessThan(10);
});

test("equal loops share a plan, whatever scalars they close over", () => {
  const device = watchedDevice();
  setDefaultDevice(device);
  const power = (base: number) => scan((x) => [x.mul(base), null], Tensor.from(1), null, { length: 3 })[0].item();
  expect(power(2)).toBe(8);
  const { length } = device.prepared;
  expect([power(3), device.prepared.length]).toEqual([27, length]);
});

test("on a device that must be waited for, a branch stays lazy under jit and grad", async () => {
  setDefaultDevice(watchedDevice({ waits: true }));
  expect(await jit(root)(Tensor.from(4)).itemAsync()).toBe(2);
  expect(await grad(root)(Tensor.from(4)).itemAsync()).toBe(0.25);
});

test.each<[() => unknown, string]>([
  [() => grad((x) => doubled(x).y)(Tensor.from(1)), "whileLoop: reverse mode"],
  [
    () => scan((h, x) => [h.add(x), null], Tensor.zeros([]), Tensor.ones([3, 2])),
    "the next carry must be f32[], got f32[2]",
  ],
  [() => scan((n) => [n + 1, null], 0, vector(1)), "the carry must be a tensor, got 0"],
  [() => scan(((h: Tensor) => h) as never, vector(1), vector(1)), "must return [carry, output]"],
  [() => scan((h) => [h, null], vector(1), [vector(1), vector(1, 2)]), "a sequence must have the dims [1], got f32[2]"],
  [() => scan((h) => [h, null], vector(1), null), "must give a length"],
  [
    () =>
      cond(
        vector(1).gt(0),
        () => vector(1),
        () => vector(1),
      ),
    "must be a rank-0 bool, got bool[1]",
  ],
  [
    () =>
      cond(
        Tensor.from(true),
        () => vector(1),
        () => vector(1, 2),
      ),
    "the false branch's result must be f32[1]",
  ],
  [
    () =>
      whileLoop(
        (x) => x,
        (x) => x,
        Tensor.from(1),
      ),
    "the condition must be a rank-0 bool, got f32[]",
  ],
])("misuse %# is refused by name", (attempt, message) => {
  expect(attempt).toThrow(message);
});
