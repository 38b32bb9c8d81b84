import * as tf from "@tensorflow/tfjs-core";
import { listed, type Row } from "./row.ts";

const f32 = (...elements: number[]) => listed("f32", elements);
const i32 = (...elements: number[]) => listed("i32", elements);

/** Where tfjs-wasm 4.22 is wrong, with the right elements: those of NumPy and PyTorch. */
// biome-ignore format: one row a line
export const errata: Readonly<Record<string, readonly [...Row, right: readonly number[]]>> = {
  "clamp drops NaN": [[f32(NaN, 5)], (x) => x.clamp(0, 1), (x) => tf.clipByValue(x, 0, 1), [NaN, 1]],
  "maximum drops a NaN on the right": [[f32(NaN, 1), f32(1, NaN)], (x, y) => x.maximum(y), tf.maximum, [NaN, NaN]],
  "minimum drops a NaN on the right": [[f32(NaN, 1), f32(1, NaN)], (x, y) => x.minimum(y), tf.minimum, [NaN, NaN]],
  "argmax passes over NaN": [[f32(1, NaN, 2)], (x) => x.argmax().cast("i32"), (x) => tf.argMax(x), [1]],
  "floorDiv rounds integers to f32": [[i32(16_777_217), i32(1)], (x, y) => x.floorDiv(y), tf.floorDiv, [16_777_217]],
  "abs rounds integers to f32": [[i32(-16_777_217)], (x) => x.abs(), tf.abs, [16_777_217]],
  "log1p of a tiny number is 0": [[f32(1e-10)], (x) => x.log1p(), tf.log1p, [1e-10]],
  "a cast to bool keeps the low byte": [[f32(0.5, 256, 0, -2)], (x) => x.cast("bool"), (x) => tf.cast(x, "bool"), [1, 1, 0, 1]],
  "a long sum drifts": [[listed("f32", new Array(100_000).fill(0.1))], (x) => x.sum(), (x) => tf.sum(x), [10_000]],
  "logsumexp of -Infinity is NaN": [[f32(-Infinity, -Infinity)], (x) => x.logsumexp(), (x) => tf.logSumExp(x), [-Infinity]],
};
