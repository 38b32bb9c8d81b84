import { print } from "@rlx/ir";
import { describe, expect, expectTypeOf, test, vi } from "vitest";
import {
  applyOp,
  checkpoint,
  compute,
  customOp,
  customVjp,
  DTypeError,
  grad,
  hessian,
  hvp,
  jacobian,
  jit,
  jvp,
  mapTree,
  RlxError,
  ShapeError,
  stack,
  Tensor,
  treeEntries,
  valueAndGrad,
  vjp,
  vmap,
} from "../src/index.ts";
import { expectClose } from "./closeness.ts";
import { useWatchedDevice, watchedDevice } from "./devices.ts";

const device = useWatchedDevice();
const vector = (...values: number[]) => Tensor.from(values);
const cubes = (x: Tensor) => x.pow(3).sum();

describe("trees", () => {
  test("mapTree matches objects by key, gives paths and keeps other leaves", () => {
    const tree = { layers: [{ w: vector(1), bias: null }], name: "net", b: vector(2) };
    const other = { b: vector(20), name: "net", layers: [{ bias: null, w: vector(10) }] };
    const sums = mapTree(tree, other, (x, y, path) => `${path}=${x.add(y).item()}`);
    expect(sums).toEqual({ layers: [{ w: "layers.0.w=11", bias: null }], name: "net", b: "b=22" });
    expectTypeOf(sums.b).toEqualTypeOf<string>();
    expect(treeEntries(tree).map(([path]) => path)).toEqual(["layers.0.w", "b"]);
    expect(() => mapTree(tree, { ...other, layers: [] }, (x) => x)).toThrow('differ at "layers": expected a list of 1');
  });

  test("gradients have the trees of the arguments that argnums names", () => {
    const loss = (scale: number, params: { w: Tensor; unused: Tensor[] }, x: Tensor) =>
      params.w.mul(x).sum().mul(scale);
    const [dx, dparams] = grad(loss, { argnums: [2, 1] })(2, { w: vector(1, 2), unused: [vector(5)] }, vector(3, 4));
    expect([dx.toArray(), dparams.w.toArray(), dparams.unused[0]!.toArray()]).toEqual([[2, 4], [6, 8], [0]]);
  });

  test("aux is passed on and not differentiated", () => {
    const fn = (x: Tensor) => [cubes(x), { best: x.argmax(0), note: "kept", twice: x.mul(2) }] as const;
    const [[loss, aux], gradient] = valueAndGrad(fn, { hasAux: true })(vector(1, 2));
    expect([loss.item(), aux.best.item(), aux.note, aux.twice.toArray()]).toEqual([9, 1, "kept", [2, 4]]);
    expect([gradient.toArray(), grad(fn, { hasAux: true })(vector(1))[1].note]).toEqual([[3, 12], "kept"]);
  });
});

describe("composition", () => {
  test("to any depth, with jit inside or outside", () => {
    const sine = jit((x: Tensor) => x.sin());
    const fourth = jit(grad(grad(jit(grad(grad(sine))))));
    expectClose(vmap(fourth)(vector(0.5, 1)), [Math.sin(0.5), Math.sin(1)]);
    expectClose(grad(grad(grad(grad((x) => x.pow(2)))))(Tensor.from(0)), [0]);
  });

  test("an inner function that closes over an outer variable keeps the two apart", () => {
    const outer = (x: Tensor) => x.mul(grad((y) => x.add(y))(x));
    expect(grad(outer)(Tensor.from(3)).item()).toBe(1);
    expect(grad((x) => grad((y) => x.mul(y).mul(y))(x))(Tensor.from(3)).item()).toBe(12);
    const table = vmap((x) => vmap((y) => x.mul(y))(vector(1, 10)))(vector(2, 3));
    expect(table.toArray()).toEqual([
      [2, 20],
      [3, 30],
    ]);
  });

  test("a tensor that is both an argument and captured varies only as the argument", () => {
    const x = vector(3);
    expect(grad((a, b) => a.mul(b).mul(x).sum())(x, x).toArray()).toEqual([9]);
  });

  test("vjp can be pulled back many times, and jvp takes gaps for zeros", () => {
    const fn = (a: Tensor, b: Tensor) => ({ product: a.mul(b), sum: a.add(b) });
    const [result, pullback] = vjp(fn, vector(2), vector(5));
    expect(result.product.item()).toBe(10);
    expect(pullback({ product: vector(1), sum: null }).map((x) => x.item())).toEqual([5, 2]);
    expect(pullback({ sum: vector(10), product: vector(1) }).map((x) => x.item())).toEqual([15, 12]);
    expect(mapTree(jvp(fn, [vector(2), vector(5)], [null, vector(1)])[1], (x) => x.item())).toEqual({
      product: 2,
      sum: 1,
    });
  });

  test.each(["forward", "reverse"] as const)(
    "a Jacobian in %s mode has the result's tree, then the argument's",
    (mode) => {
      const fn = ({ w, x }: { w: Tensor; x: Tensor }) => ({ y: w.matmul(x), size: x.square().sum() });
      const blocks = jacobian(fn, { mode })({ w: Tensor.from([[1, 2]]), x: vector(3, 4) });
      expect(mapTree(blocks, (block) => block.toArray())).toEqual({
        y: { w: [[[3, 4]]], x: [[1, 2]] },
        size: { w: [[0, 0]], x: [6, 8] },
      });
    },
  );

  test("hessian and hvp", () => {
    const fn = (x: Tensor) => cubes(x).add(x.prod());
    expect(hessian(fn)(vector(1, 2)).toArray()).toEqual([
      [6, 1],
      [1, 12],
    ]);
    expect(hvp(fn, vector(1, 2), vector(1, 10)).toArray()).toEqual([16, 121]);
  });

  test("vmap takes trees of axes", () => {
    const fn = (params: { w: Tensor; b: Tensor }, x: Tensor) => [params.w.matmul(x).add(params.b), params.w.sum()];
    const mapped = vmap(fn, { inAxes: [{ w: null, b: 0 }, 1], outAxes: [-1, null] });
    const [y, total] = mapped({ w: Tensor.from([[1, 2]]), b: vector(0, 10, 20) }, Tensor.arange(6).reshape([2, 3]));
    expect([y!.toArray(), total!.item()]).toEqual([[[6, 19, 32]], 3]);
  });

  test("batching keeps the corners of relu and stopGradient", () => {
    const fn = vmap((x) => x.relu().add(x.stopGradient()));
    expect(grad((x) => fn(x).sum())(vector(0, 1)).toArray()).toEqual([0, 1]);
  });

  test("results are placed where the arguments are", () => {
    const other = watchedDevice();
    const x = vector(1).to(other);
    expect([grad(cubes)(x).device, vmap((y) => y.to(other))(vector(1)).device]).toEqual([other, other]);
  });
});

describe("outside jit", () => {
  test("a loop compiles once, whatever its data, its scalars and its closures", () => {
    const clipped = customVjp(
      (x: Tensor) => x,
      (cotangent) => [cotangent.clamp(-100, 100)],
    );
    let w = vector(1, 2);
    const compiled = [];
    for (let step = 1; step <= 6; step++) {
      const x = vector(step, 1);
      const [loss, gradient] = valueAndGrad((p) =>
        checkpoint((y) =>
          clipped(y)
            .mul(x)
            .mul(step + 0.5),
        )(p).sum(),
      )(w);
      expectClose(gradient, [step * (step + 0.5), step + 0.5]);
      loss.item();
      w = w.sub(gradient.mul(0.1 / step));
      compiled.push(device().prepared.length);
    }
    expect(compiled.at(-1)).toBe(compiled[1]);
  });

  test("the value and every gradient come from one run", () => {
    const [loss, gradients] = valueAndGrad(([a, b]: Tensor[]) => a!.mul(b!).sum())([vector(2), vector(3)]);
    expect([loss, ...gradients].map((x) => x.item())).toEqual([6, 3, 2]);
    expect(device().runs).toHaveLength(1);
  });

  test("reading a value gives it, and leaves the gradient whole", () => {
    const seen: unknown[] = [];
    const fn = (x: Tensor) => {
      const y = compute(x.square());
      seen.push(y.item(), String(y.topk(1).values).includes("9"));
      return (y.item() > 5 ? y.mul(x) : y).sum();
    };
    expect(grad((x) => grad(fn)(x).sum())(vector(3)).item()).toBe(18);
    expect(seen).toEqual([9, true]);
    expect(() => jit(grad(fn))(vector(3))).toThrow("is being traced");
    expect(() => vmap(fn)(Tensor.ones([2, 1]))).toThrow("is being traced");
  });

  test("a mask's selection has a gradient", () => {
    expect(grad((x) => cubes(x.maskedSelect(x.gt(1))))(vector(1, 2, 3)).toArray()).toEqual([0, 12, 27]);
  });

  test("a chain of 20,000 ops is differentiated", () => {
    const chain = (x: Tensor) => Array.from({ length: 20_000 }).reduce((y: Tensor) => y.neg(), x);
    expect(grad(chain)(Tensor.from(1)).item()).toBe(1);
  });
});

describe("customVjp", () => {
  const roundThrough = customVjp(
    (x: Tensor) => x.round(),
    (cotangent) => [cotangent],
  );

  test("its rule serves every transform", () => {
    const loss = (x: Tensor) => cubes(roundThrough(x));
    const x = vector(0.8, 2.2);
    for (const fn of [
      grad(loss),
      jit(grad(loss)),
      vmap(grad(loss)),
      grad((y) => vmap(loss)(y).sum()),
      jacobian(loss, { mode: "forward" }),
    ]) {
      expect(fn(x).toArray()).toEqual([3, 12]);
    }
    expect(hessian(loss)(x).toArray()).toEqual([
      [6, 0],
      [0, 12],
    ]);
  });

  test("a rule may call its own function, and what is captured keeps its gradient", () => {
    const exp: (x: Tensor) => Tensor = customVjp(
      (x: Tensor) => x.exp(),
      (cotangent, [x]) => [cotangent.mul(exp(x))],
    );
    expectClose(grad(grad(exp))(Tensor.from(1)), [Math.E]);
    const scaled = (x: Tensor, w: Tensor) =>
      customVjp(
        (y: Tensor) => y.mul(w),
        () => [null],
      )(x);
    expect(grad(scaled, { argnums: [0, 1] })(Tensor.from(2), Tensor.from(3)).map((x) => x.item())).toEqual([0, 2]);
  });
});

test("checkpoint keeps the gradient, and computes the forward pass again for it", () => {
  const layer = (x: Tensor) => x.exp().sin();
  const spy = vi.fn(layer);
  const x = vector(0.1, 0.2);
  const step = jit(valueAndGrad((y) => checkpoint(spy)(y).square().sum()));
  expectClose(step(x)[1], grad((y) => layer(y).square().sum())(x));
  expect(spy).toHaveBeenCalledOnce();
  expect(print(step.plan(x).source).match(/= exp\(/g)).toHaveLength(2);
});

describe("errors", () => {
  const opaque = customOp({ name: "opaque", infer: ([x]) => x, decompose: (g, [x]) => g.square(x) });
  const curved = customOp({ ...opaque.definition, derivative: (g, { tangents: [t] }) => g.mul(t, t) });
  const x = vector(1, 2);
  const sumOf = (op: typeof opaque) => (y: Tensor) => applyOp(op, [y]).sum();

  test.each<[() => unknown, typeof RlxError, string]>([
    [() => grad((y) => y)(x), ShapeError, "grad: the result must be a scalar, got f32[2]"],
    [() => grad((y) => y.argmax(0))(x), DTypeError, "grad: the result is i64[], but only floats"],
    [
      () => grad((p: { n: Tensor }) => p.n.mean())({ n: Tensor.indexVec([1]) }),
      DTypeError,
      '"n" of argument 0 is i64[1]',
    ],
    [() => grad((n: number) => x.mul(n).sum())(2), RlxError, "argument 0 must be a tensor, got 2"],
    [() => grad(((y: Tensor) => [y, y]) as never)(x), RlxError, "set hasAux"],
    [() => grad(cubes as never, { hasAux: true })(x), RlxError, "must return [loss, aux]"],
    [() => grad(cubes, { argnums: 1 })(x), RlxError, "names argument 1, but the call has only 1"],
    [() => grad(cubes, { argnum: 1 } as never), RlxError, '"argnum" is not an option'],
    [() => grad((async () => x) as never)(x), RlxError, "must be synchronous"],
    [() => grad(sumOf(opaque))(x), RlxError, "opaque: this custom op has no derivative rule"],
    [() => grad((y) => vmap(sumOf(opaque))(y).sum())(x), RlxError, "opaque: this custom op has no derivative rule"],
    [() => jvp(sumOf(opaque), [x], [x]), RlxError, "opaque: this custom op has no derivative rule"],
    [() => grad(sumOf(curved))(x), RlxError, "must be linear in the tangents"],
    [() => jvp(cubes, [x], [vector(1)]), ShapeError, '"0" of the tangents must be f32[2], got f32[1]'],
    [() => vjp(cubes, x)[1](x), ShapeError, "the cotangent must be f32[], got f32[2]"],
    [() => customVjp(cubes, (cotangent) => [cotangent])(x), ShapeError, '"0" of the cotangents must be f32[2]'],
    [() => vmap((a, b) => stack([a, b]))(x, vector(1)), ShapeError, "axis 0 of f32[2] and axis 0 of f32[1] differ"],
    [() => vmap(cubes, { inAxes: null })(x), ShapeError, "at least one tensor must have an axis"],
    [() => vmap(cubes, { inAxes: [0, 0] })(x), RlxError, "expected a list of 1, got a list of 2"],
    [() => vmap(cubes, { outAxes: null })(x), ShapeError, "differs across the batch"],
    [() => x.sort(-1, true as never), RlxError, "sort: the options must be an object"],
    [() => x.attention(x, x, { casual: true } as never), RlxError, '"casual" is not an option'],
  ])("misuse %# is refused by name", (attempt, kind, message) => {
    expect(attempt).toThrow(kind);
    expect(attempt).toThrow(message);
  });

  test("an op with no rule is harmless where no gradient passes through it", () => {
    const fn = (y: Tensor) => [y.mul(applyOp(opaque, [y]).stopGradient()).sum(), applyOp(opaque, [y])] as const;
    expect(grad(fn, { hasAux: true })(x).map((y) => y.toArray())).toEqual([
      [1, 4],
      [1, 4],
    ]);
  });
});
