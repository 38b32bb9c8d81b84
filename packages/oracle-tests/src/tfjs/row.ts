import type { HostTensor, Inputs } from "@rlx/ir";
import type { Tensor } from "@rlx/tensor";
import type * as tf from "@tensorflow/tfjs-core";
import { tabulate } from "../elements.ts";
import type { Random } from "../random.ts";

/** Draws an operand. tfjs has f32, i32 and bool. */
export type Draw = (random: Random) => HostTensor;

/** tfjs types each op by the ranks of its operands, which a table cannot know. It checks them when it runs. */
type AnyRank = tf.Tensor<never>;

export type Ours = (...operands: Inputs<Tensor>) => Tensor;
export type Theirs = (...operands: Inputs<AnyRank>) => tf.Tensor;

/** One computation, in RLX and in tfjs. */
export type Row = readonly [operands: readonly Draw[], ours: Ours, theirs: Theirs];

export type Rows = Readonly<Record<string, Row>>;

const drawn =
  (dtype: "f32" | "i32" | "bool", shape: readonly number[], element: (random: Random, index: number) => number): Draw =>
  (random) => ({ dtype, shape, data: tabulate(dtype, shape, (index) => element(random, index)).storage });

export const reals = (shape: readonly number[], low = -2, high = 2): Draw =>
  drawn("f32", shape, (random) => random.real(low, high));

/** Both ends are included. */
export const wholes = (shape: readonly number[], low: number, high: number): Draw =>
  drawn("i32", shape, (random) => random.integer(low, high));

export const flags = (shape: readonly number[], share = 0.5): Draw =>
  drawn("bool", shape, (random) => Number(random.chance(share)));

export const listed = (dtype: "f32" | "i32", elements: readonly number[], shape = [elements.length]): Draw =>
  drawn(dtype, shape, (_, index) => elements[index]!);
