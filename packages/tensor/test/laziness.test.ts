import { describe, expect, test } from "vitest";
import { compute, computeAsync, Tensor } from "../src/index.ts";
import { ancestry } from "../src/lazy/node.ts";
import { Signature, SignatureCache } from "../src/signature.ts";
import { kindsOf, useWatchedDevice } from "./devices.ts";

const device = useWatchedDevice();

/** The nodes that the tensors keep alive. */
const held = (...tensors: Tensor[]) =>
  ancestry(
    tensors.map((tensor) => tensor.node),
    () => false,
  );
const graphSizes = () => device().runs.map(({ plan }) => plan.source.nodes.length);

test("nothing runs before a read, and a read runs once and cuts the history", () => {
  const y = Tensor.from([1, 2]).add(1).square();
  expect(device().runs).toEqual([]);
  expect([y.toArray(), y.toArray()]).toEqual([
    [4, 9],
    [4, 9],
  ]);
  expect([device().runs.length, held(y).length]).toEqual([1, 1]);
});

test("a tensor enters a run once, and only ancestors enter", () => {
  const x = Tensor.from([1]);
  x.exp();
  let y = x;
  for (let i = 0; i < 40; i++) y = y.add(y);
  expect(y.item()).toBe(2 ** 40);
  expect(kindsOf(device().runs[0]!.plan.source)).toEqual(["input", ...Array(40).fill("add")]);
});

describe("the plan cache", () => {
  test("data and scalars are not part of the key", () => {
    for (const [a, b] of [
      [1, 1],
      [1, 2],
      [0, 7],
    ] as const) {
      const x = Tensor.from([a, b])
        .add(a)
        .mul(Tensor.full([2], b))
        .pow(a + 5)
        .maskedFill(Tensor.from([false]), b);
      expect(x.updateSlice(Tensor.from([-1]), 0, a).dataSync()[1 - a]).toBe(
        Math.fround((((a ? a : b) + a) * b) ** (a + 5)),
      );
    }
    expect(device().prepared).toHaveLength(1);
  });

  test("a common exponent is a literal", () => {
    expect(kindsOf(Tensor.from([3]).pow(2).plan().source)).toEqual(["input", "literal", "pow"]);
    expect([2, 3, -1].map((exponent) => Tensor.from([4]).pow(exponent).item())).toEqual([16, 64, 0.25]);
  });

  test("shapes, dtypes, attributes, literals and wiring all are", () => {
    const [a, b] = [Tensor.from([[1, 2]]), Tensor.from([[5, 7]])];
    const cases: [Tensor, unknown][] = [
      [a.sub(b).mul(a), [[-4, -10]]],
      [a.sub(b).mul(b), [[-20, -35]]],
      [a.sum(0), [1, 2]],
      [a.sum(1), [3]],
      [Tensor.from([[1], [2]]).sum(1), [1, 2]],
      [Tensor.fromF64([[0.1, 0]]).sum(1), [0.1]],
      [Tensor.zeros([1]), [0]],
      [Tensor.ones([1]), [1]],
    ];
    for (const [tensor, expected] of cases) expect(tensor.toArray()).toEqual(expected);
  });

  test("it tells apart signatures with one hash, and is bounded", () => {
    const colliding = (n: number): Signature => {
      const signature = new Signature();
      signature.integer(n * 2 ** 32);
      return signature;
    };
    expect(colliding(1).hash).toBe(colliding(2).hash);
    const evicted: number[] = [];
    const cache = new SignatureCache<number>(2, (entry) => evicted.push(entry));
    for (const n of [1, 2]) cache.set(colliding(n), n);
    expect([1, 2, 3].map((n) => cache.get(colliding(n)))).toEqual([1, 2, undefined]);
    cache.set(colliding(3), 3);
    expect(evicted).toHaveLength(1);
  });
});

describe("long-lived tensors", () => {
  test("a loop that reads only a summary of its state does not recompute its history", () => {
    const w = Tensor.from([[0.5]]);
    let [h, expected] = [Tensor.from([[1]]), 1];
    for (let step = 0; step < 100; step++) {
      h = h.matmul(w).add(1).tanh();
      expected = Math.tanh(expected * 0.5 + 1);
      expect(h.sum().item()).toBeCloseTo(expected, 5);
    }
    expect(Math.max(...graphSizes())).toBeLessThan(14);
    expect(device().prepared.length).toBeLessThan(4);
  });

  test("a huge broadcast is not kept, however often it is used", () => {
    const wide = Tensor.from([1])
      .neg()
      .broadcastTo([2 ** 24]);
    wide.node.wasComputed = true;
    expect(wide.max().plan().results).toHaveLength(1);
  });

  test("a deep unread chain is evaluated in pieces that share a plan", () => {
    let x = Tensor.from([0]);
    for (let i = 0; i < 5000; i++) x = x.add(1);
    expect(held(x).length).toBeLessThan(600);
    expect(x.item()).toBe(5000);
    expect(device().prepared).toHaveLength(2);
  });

  test("two tensors that trade results for 10,000 rounds stay small", () => {
    let [a, b] = [Tensor.from(Int32Array.of(1)), Tensor.from(Int32Array.of(1))];
    let [x, y] = [1, 1];
    for (let round = 0; round < 10_000; round++) {
      [a, b] = [a.add(b), a.xor(b)];
      [x, y] = [(x + y) | 0, x ^ y];
    }
    expect(Math.max(held(a, b).length, ...graphSizes())).toBeLessThan(1200);
    expect([a.item(), b.item()]).toEqual([x, y]);
  });

  test("an unread chain does not pin the data that feeds it", () => {
    let total = Tensor.from(0);
    for (let step = 0; step < 40; step++) {
      total = total.add(Tensor.wrap(new Float32Array(2 ** 20).fill(1, 0, 1)).slice(0));
      expect(held(total).reduce((bytes, node) => bytes + (node.contents ? node.byteLength : 0), 0)).toBeLessThan(80e6);
    }
    expect(total.item()).toBe(40);
  });

  test("large operands alone do not cut a chain", () => {
    const large = () => Tensor.wrap(new Float32Array(2 ** 24));
    large().mul(2).add(large()).relu().sum();
    expect(device().runs).toEqual([]);
  });
});

test("compute runs a whole tree at once", async () => {
  for (const [i, run] of [compute, computeAsync].entries()) {
    const shared = Tensor.from([3, 1, 2]).neg();
    const { top, rest } = await run({ top: shared.topk(1), rest: [shared.sum(), shared.sum(), "text"] as const });
    expect([top.values.item(), top.indices.item(), rest[0].item()]).toEqual([-1, 1, -6]);
    expect(device().runs).toHaveLength(i + 1);
  }
});
