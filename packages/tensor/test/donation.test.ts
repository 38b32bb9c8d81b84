import { Graph } from "@rlx/ir";
import { type LoadedGraph, load } from "@rlx/runtime";
import { cpu } from "@rlx/runtime-cpu";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { compute, cond, grad, jit, scan, setDefaultDevice, Tensor, vjp, whileLoop } from "../src/index.ts";

const SIZE = 2 ** 14;
const bump = jit((x: Tensor) => x.add(1), { donate: 0 });
const first = (x: Tensor) => x.dataSync()[0];

describe.each([cpu(), cpu({ target: "wasm" })])("on $info.target", (device) => {
  beforeEach(() => setDefaultDevice(device));
  /** A tensor of ones whose memory nothing else has seen. */
  const fresh = () => bump(Tensor.zeros([SIZE]));

  test("carried state stays right, and what was donated cannot be used", () => {
    const step = jit((state: { w: Tensor }, x: Tensor) => [{ w: state.w.add(x) }, state.w.sum()] as const, {
      donate: [0],
    });
    const [start, x] = [{ w: fresh() }, fresh()];
    let state = start;
    const sums = [1, 2, 3].map(() => {
      const [next, sum] = step(state, x);
      state = next;
      return sum;
    });
    expect([first(state.w), first(x), ...sums.map((sum) => sum.item() / SIZE)]).toEqual([4, 1, 1, 2, 3]);
    expect([start.w.isDonated, String(start.w)]).toEqual([true, "Tensor(donated)"]);
    for (const use of [() => start.w.add(1), () => start.w.toArray(), () => step(start, x)])
      expect(use).toThrow("was donated");
  });

  test.each<[string, (x: Tensor) => () => unknown]>([
    [
      "a pending tensor",
      (x) => {
        const y = x.mul(1);
        return () => first(y);
      },
    ],
    [
      "a tensor with the same node",
      (x) => {
        const y = x.cast("f32");
        return () => first(y);
      },
    ],
    [
      "a placed tensor",
      (x) => {
        const y = x.to(device);
        return () => first(y);
      },
    ],
    [
      "a result that was given away",
      (x) => {
        const y = x.mul(1);
        y.dataSync();
        return () => first(y);
      },
    ],
    [
      "a view",
      (x) => {
        const view = x.view();
        return async () => (await view)[0];
      },
    ],
    [
      "a read in flight",
      (x) => {
        const data = x.data();
        return async () => (await data)[0];
      },
    ],
    [
      "a function that captured it",
      (x) => {
        const get = jit(() => x.mul(1));
        get();
        return () => first(get());
      },
    ],
    [
      "a pullback",
      (x) => {
        const [, pullback] = vjp((y: Tensor) => y.square().sum(), x);
        return () => first(pullback(Tensor.from(0.5))[0]);
      },
    ],
    [
      "a tensor that left a gradient's trace",
      (x) => {
        let kept: Tensor;
        grad((y) => {
          kept = y;
          return y.sum();
        })(x);
        return () => first(kept);
      },
    ],
  ])("%s keeps its value", async (_, observe) => {
    const x = fresh();
    const read = observe(x);
    expect(first(bump(x))).toBe(2);
    expect(await read()).toBe(1);
  });

  test("a wrapped array is never overwritten, and a tensor may be passed twice", () => {
    const array = new Float32Array(SIZE);
    compute(bump(Tensor.wrap(array)));
    const x = fresh();
    const sum = jit((a: Tensor, b: Tensor) => a.add(b.flip()), { donate: 0 })(x, x);
    expect([array[0], new Set(sum.dataSync() as Float32Array)]).toEqual([0, new Set([2])]);
  });

  test.each<[string, (x: Tensor) => Tensor[]]>([
    ["a function", (x) => [x, x]],
    [
      "a branch",
      (x) =>
        cond(
          x.sum().gt(0),
          () => [x, x],
          () => [x.neg(), x],
        ),
    ],
    ["a loop of no steps", (x) => scan((pair) => [pair, null], [x, x], null, { length: 0 })[0]],
    ["a loop that changes nothing", (x) => scan((pair) => [pair, null], [x, x], null, { length: 2 })[0]],
    [
      "a loop that ends at once",
      (x) =>
        whileLoop(
          ([y]) => y!.sum().lt(0),
          (pair) => pair,
          [x, x],
        ),
    ],
  ])("what %s passes through can be donated without harm", (_, fn) => {
    const x = fresh();
    const [a, b] = jit(fn)(x);
    expect([first(bump(a!)), first(b!), first(x)]).toEqual([2, 1, 1]);
  });

  test("within another trace nothing is donated", () => {
    const x = fresh();
    expect([first(jit((y: Tensor) => bump(y).add(y))(x)), first(x)]).toEqual([3, 1]);
  });
});

test("only memory that nothing else has seen is offered to the runtime", () => {
  setDefaultDevice(cpu());
  const x = compute(Tensor.zeros([SIZE]));
  const runs = vi.spyOn(Object.getPrototypeOf(load(new Graph(), cpu())) as LoadedGraph, "runSync");
  bump(bump(x));
  expect(runs.mock.calls.map(([, options]) => options?.donated)).toEqual([[], [0]]);
  runs.mockRestore();
});
