import { expect, test } from "vitest";
import {
  counting,
  Dice,
  eager,
  expectClose,
  expectTensor,
  numbers,
  positions,
  reader,
  scalars,
  tensor,
  total,
  upTo,
} from "./harness.ts";

const x = counting([2, 3]);

test("reshaping ops keep the elements in order", () => {
  const cube = counting([2, 1, 3]);
  expectTensor(eager.reshape(cube, [-1, 2]), [3, 2], upTo(6));
  expectTensor(eager.flatten(cube, 1), [2, 3], upTo(6));
  expectTensor(eager.flatten(counting([])), [1], [0]);
  expectTensor(eager.squeeze(cube), [2, 3], upTo(6));
  expectTensor(eager.unsqueeze(x, [0, -1]), [1, 2, 3, 1], upTo(6));
});

test("transposes move axes", () => {
  const cube = counting([2, 3, 4]);
  const at = reader(cube);
  expectTensor(
    eager.transpose(cube, [-1, 0, 1]),
    [4, 2, 3],
    positions([4, 2, 3]).map(([k, i, j]) => at(i!, j!, k!)),
  );
  expectTensor(eager.transpose(x), [3, 2], [0, 3, 1, 4, 2, 5]);
  expect(eager.swapAxes(cube, 0, -1)).toEqual(eager.transpose(cube));
});

test("slices take runs, single indices and steps in either direction", () => {
  expectTensor(eager.narrow(x, -1, -2, 2), [2, 2], [1, 2, 4, 5]);
  expectTensor(eager.narrow(x, 1, 3, 0), [2, 0], []);
  expectTensor(eager.select(x, 0, -1), [3], [3, 4, 5]);
  expectTensor(eager.slice(x, [1, 2], [2, 2], [-1, -2]), [2, 2], [5, 3, 2, 0]);
  expectTensor(eager.reverse(x, [1]), [2, 3], [2, 1, 0, 5, 4, 3]);
  expectTensor(eager.flip(counting([0, 2])), [0, 2], []);
  expectTensor(eager.windows(counting([7]), 0, 2, 3, 2), [2, 2], [0, 2, 3, 5]);
});

test("split and chunk cut as PyTorch does", () => {
  expect(eager.split(counting([5]), [1, 0, 4]).map(numbers)).toEqual([[0], [], [1, 2, 3, 4]]);
  expect(eager.split(counting([5]), 2).map(numbers)).toEqual([[0, 1], [2, 3], [4]]);
  expect(eager.chunk(counting([6]), 4).map(numbers)).toEqual([
    [0, 1],
    [2, 3],
    [4, 5],
  ]);
  expect(eager.chunk(x, 3, 1).map(numbers)).toEqual([
    [0, 3],
    [1, 4],
    [2, 5],
  ]);
});

test("joins and repeats", () => {
  expectTensor(eager.concat([x, counting([2, 0]), counting([2, 1])], -1), [2, 4], [0, 1, 2, 0, 3, 4, 5, 1]);
  expectTensor(eager.stack([tensor([1, 2]), tensor([3, 4])], -1), [2, 2], [1, 3, 2, 4]);
  expectTensor(eager.expand(counting([2, 1]), [1, -1, 2]), [1, 2, 2], [0, 0, 1, 1]);
  expectTensor(eager.tile(counting([2]), [2, 2]), [2, 4], [0, 1, 0, 1, 0, 1, 0, 1]);
  expectTensor(eager.tile(counting([2, 1]), [2]), [2, 2], [0, 0, 1, 1]);
});

test("roll wraps around in either direction", () => {
  expect(numbers(eager.roll(x, -4, 1))).toEqual([1, 2, 0, 4, 5, 3]);
  expect(numbers(eager.roll(x, [1, 1], [0, 1]))).toEqual([5, 3, 4, 2, 0, 1]);
  expect(numbers(eager.roll(x, 1))).toEqual([5, 0, 1, 2, 3, 4]);
});

test("each pad mode fills edges and corners by its rule", () => {
  const source = {
    edge: (i: number, n: number) => Math.min(Math.max(i, 0), n - 1),
    wrap: (i: number, n: number) => (i + n) % n,
    reflect: (i: number, n: number) => n - 1 - Math.abs(n - 1 - Math.abs(i)),
  };
  for (const mode of ["edge", "wrap", "reflect"] as const) {
    const expected = positions([3, 6]).map(([i, j]) => 3 * source[mode](i! - 1, 2) + source[mode](j! - 1, 3));
    expectTensor(
      eager.pad(
        x,
        [
          [1, 0],
          [1, 2],
        ],
        mode,
      ),
      [3, 6],
      expected,
    );
  }
  expectTensor(
    eager.pad(
      counting([1, 2], "f16"),
      [
        [0, 1],
        [1, 0],
      ],
      -1,
    ),
    [2, 3],
    [-1, 0, 1, -1, -1, -1],
  );
});

test("tril and triu zero the other side, even where it is not finite", () => {
  expect(numbers(eager.tril(tensor([1, Number.NaN, 3, 4], [2, 2])))).toEqual([1, 0, 3, 4]);
  expect(numbers(eager.triu(x, 1))).toEqual([0, 1, 2, 0, 0, 5]);
  expect(numbers(eager.triu(x, -1e12))).toEqual(upTo(6));
});

test("matmul broadcasts batches", () => {
  const dice = new Dice(5);
  const [a, b] = [dice.floats([2, 1, 3, 4]), dice.floats([3, 4, 5])];
  const [left, right] = [reader(a), reader(b)];
  const expected = positions([2, 3, 3, 5]).map(([m, n, i, j]) =>
    total(upTo(4).map((k) => left(m!, 0, i!, k) * right(n!, k, j!))),
  );
  expectClose(eager.matmul(a, b), expected);
});

test("matmul takes vectors, an empty depth, integers and half types", () => {
  expectTensor(eager.matmul(x, tensor([1, 1, 2])), [2], [5, 17]);
  expectTensor(eager.matmul(tensor([1, 2]), x), [3], [6, 9, 12]);
  expectTensor(eager.matmul(tensor([1, 2]), tensor([3, 4])), [], [11]);
  expectTensor(eager.matmul(counting([2, 0]), counting([0, 1])), [2, 1], [0, 0]);
  const large = tensor([2n ** 31n + 1n], [1], "i64");
  expect(scalars(eager.matmul(large, large))).toEqual([(2n ** 31n + 1n) ** 2n]);
  expectTensor(eager.matmul(tensor([400, 400, 1], [3], "f16"), tensor([400, -400, 3], [3], "f16")), [], [3]);
});
