import { expect, test } from "vitest";
import { eager, expectClose, expectTensor, numbers, scalars, tensor, total, upTo } from "./harness.ts";

const GAMMA = 0x9e3779b97f4a7c15n;

/** The first outputs of SplitMix64 from the state 0, which is the state of the seed GAMMA. */
const OUTPUTS = [0xe220a8397b1dcdafn, 0x6e789e6aa1b965f4n, 0x06c45d188009454fn, 0xf88bb8a8724c81ecn];
const uniforms = OUTPUTS.map((bits) => Number(bits >> 40n) / 2 ** 24);
const seed = tensor([GAMMA], [], "u64");

test("the stream is SplitMix64", () => {
  expect(scalars(eager.randInt(seed, [4], 0n, 2n ** 64n, "u64"))).toEqual(OUTPUTS);
  expectTensor(eager.rand(seed, [2, 2]), [2, 2], uniforms);
  expectTensor(
    eager.randInt(seed, [4], -3, 7, "i8"),
    [4],
    OUTPUTS.map((bits) => Number(bits % 10n) - 3),
  );
  expectTensor(eager.randPerm(seed, 4), [4], [2, 1, 0, 3]);
});

test("a normal takes two consecutive draws", () => {
  const normals = [0, 2].map((i) => Math.sqrt(-2 * Math.log(uniforms[i]!)) * Math.cos(2 * Math.PI * uniforms[i + 1]!));
  expectClose(eager.randn(seed, [2]), normals, 1e-6);
  expectClose(
    eager.randnStd(seed, [2], 1, 0.5),
    normals.map((z) => 1 + 0.5 * z),
    1e-6,
  );
});

test("a seed of any integer dtype counts modulo 2^64", () => {
  expect(eager.rand(tensor([-1], [], "i32"), [3])).toEqual(eager.rand(tensor([2n ** 64n - 1n], [], "u64"), [3]));
});

test("randRange leaves out its upper end, even where rounding would reach it", () => {
  expectClose(
    eager.randRange(seed, [4], -2, 3),
    uniforms.map((u) => 5 * u - 2),
    1e-6,
  );
  expect(new Set(numbers(eager.randRange(seed, [50], 2 ** 23, 2 ** 23 + 1)))).toEqual(new Set([2 ** 23]));
});

test("categorical draws each class as often as its probability", () => {
  const probabilities = [0.1, 0, 0.6, 0.3];
  const classes = numbers(eager.categorical(eager.expand(tensor(probabilities.map(Math.log)), [5000, 4]), seed));
  const shares = upTo(4).map((id) => total(classes.map((drawn) => Number(drawn === id))) / 5000);
  expect(shares[1]).toBe(0);
  expectClose(tensor(shares), probabilities, 0.02);
});
