import { expect, test } from "vitest";
import {
  Dice,
  eager,
  expectClose,
  expectTensor,
  numbers,
  positions,
  reader,
  tensor,
  total,
  upTo,
  vector,
} from "./harness.ts";

const softmax = (xs: number[]): number[] => xs.map((x) => Math.exp(x) / total(xs.map(Math.exp)));

test("softmax, logSoftmax and crossEntropy follow their definitions", () => {
  const x = new Dice(9).floats([2, 5]);
  const rows = [numbers(x).slice(0, 5), numbers(x).slice(5)].map(softmax);
  expectClose(eager.softmax(x), rows.flat());
  expectClose(eager.transpose(eager.logSoftmax(eager.transpose(x), 0)), rows.flat().map(Math.log));
  expectClose(eager.crossEntropy(x, vector("i64", 3, 0)), [-Math.log(rows[0]![3]!), -Math.log(rows[1]![0]!)]);
  expect(() => eager.crossEntropy(x, vector("i64", 5, 0))).toThrow("crossEntropy: class id 5 is out of range");
});

test("large logits do not overflow", () => {
  const x = tensor([1e4, 1e4 - 1, -Infinity]);
  expectClose(eager.softmax(x), softmax([1, 0, -Infinity]), 1e-7);
  expectClose(eager.crossEntropy(x, tensor([1], [], "i32")), [Math.log(1 + Math.E)], 1e-7);
});

test("the norms scale and shift the last axis", () => {
  const [x, gamma, beta] = [vector("f64", 1, 7), vector("f64", 2, 3), vector("f64", 10, 20)];
  expectClose(eager.layerNorm(x, gamma, beta, 7), [10 - 1.5, 20 + 2.25]);
  expectClose(eager.layerNorm(x, undefined, beta, 0), [9, 21]);
  expectClose(eager.rmsNorm(x, gamma, 11), [2 / 6, 21 / 6]);
});

test("attention matches a loop over queries, with any mix of its options", () => {
  const dice = new Dice(10);
  for (const _ of upTo(120)) {
    const [keyHeads, group, queries, keys] = [
      dice.between(1, 3),
      dice.between(1, 2),
      dice.between(1, 4),
      dice.between(0, 5),
    ];
    const heads = keyHeads * group;
    const [q, k, v] = [
      dice.floats([2, heads, queries, 3]),
      dice.floats([keyHeads, keys, 3]),
      dice.floats([2, keyHeads, keys, 2]),
    ];
    const maskSizes = [dice.pick([1, heads]), queries, keys];
    const mask = dice.pick([undefined, dice.floats(maskSizes), dice.integers(maskSizes, 0, 1, "bool")]);
    const [causal, window, scale] = [
      dice.pick([false, true]),
      dice.pick([undefined, 0, 2]),
      dice.pick([undefined, 0.3]),
    ];
    const count = dice.pick([keys, dice.between(0, keys)]);
    const keyLength = count === keys ? undefined : dice.pick([count, tensor([count], [], "i64")]);

    const [query, key, value, masked] = [reader(q), reader(k), reader(v), mask && reader(mask)];
    const expected = positions([2, heads, queries, 2]).map(([b = 0, h = 0, i = 0, e = 0]) => {
      const [keyHead, position] = [Math.floor(h / group), i + count - queries];
      const bias = (j: number): number => {
        const entry = masked?.(h % maskSizes[0]!, i, j) ?? 0;
        return mask?.shape.dtype === "bool" ? Math.log(entry) : entry;
      };
      const seen = upTo(count).filter(
        (j) => !(causal && j > position) && j >= position - (window ?? Infinity) && bias(j) > -Infinity,
      );
      const scores = seen.map(
        (j) => total(upTo(3).map((d) => query(b, h, i, d) * key(keyHead, j, d))) * (scale ?? 3 ** -0.5) + bias(j),
      );
      return total(softmax(scores).map((weight, n) => weight * value(b, keyHead, seen[n]!, e)));
    });
    const result = eager.attention(q, k, v, { causal, window, scale, mask, keyLength });
    expect(result.shape.dims).toEqual([2, heads, queries, 2]);
    expectClose(result, expected);
  }
});

test("what lies past keyLength has no effect, and a keyLength past the end is a fault", () => {
  const [q, cache] = [tensor([1], [1, 1]), tensor([5, Number.NaN], [2, 1])];
  expectTensor(eager.attention(q, cache, cache, { keyLength: 1 }), [1, 1], [5]);
  expect(() => eager.attention(q, cache, cache, { keyLength: tensor([3], [], "i32") })).toThrow(
    /keyLength 3 is out of range/,
  );
});

test.each([false, true])("rope rotates each pair (interleaved: %s)", (interleaved) => {
  const dice = new Dice(11);
  const [x, angles] = [dice.floats([2, 3, 4]), dice.floats([3, 2])];
  const [at, angle] = [reader(x), reader(angles)];
  const expected = positions([2, 3, 4]).map(([h = 0, t = 0, d = 0]) => {
    const pair = interleaved ? d >> 1 : d % 2;
    const [first, second] = interleaved ? [2 * pair, 2 * pair + 1] : [pair, pair + 2];
    const turned = Math.atan2(at(h, t, second), at(h, t, first)) + angle(t, pair);
    return Math.hypot(at(h, t, first), at(h, t, second)) * (d === first ? Math.cos(turned) : Math.sin(turned));
  });
  expectClose(eager.rope(x, eager.cos(angles), eager.sin(angles), { interleaved }), expected);
});
