import { where } from "@rlx/tensor";
import * as tf from "@tensorflow/tfjs-core";
import { flags, listed, type Rows, reals, wholes } from "./row.ts";

const [MATRIX, COLUMN] = [
  [5, 37],
  [3, 5, 1],
];
const any = [reals(MATRIX, -6, 6)];
const positive = [reals(MATRIX, 0.01, 9)];
const unit = [reals(MATRIX, -0.99, 0.99)];
const special = [listed("f32", [NaN, Infinity, -Infinity, 0, -1.5, 3e38])];
const pair = [reals(MATRIX), reals(COLUMN)];
const positivePair = [reals(MATRIX, 0.1, 9), reals(COLUMN, 0.5, 3)];
const integerPair = [wholes(MATRIX, -3, 3), wholes(COLUMN, -3, 3)];
const dividing = [wholes(MATRIX, -99, 99), listed("i32", [3, -7, 1], [3, 1, 1])];
const masks = [flags(MATRIX), flags(COLUMN)];

export const elementwiseRows: Rows = {
  abs: [any, (x) => x.abs(), tf.abs],
  neg: [any, (x) => x.neg(), tf.neg],
  sign: [any, (x) => x.sign(), tf.sign],
  floor: [any, (x) => x.floor(), tf.floor],
  ceil: [any, (x) => x.ceil(), tf.ceil],
  round: [any, (x) => x.round(), tf.round],
  "round, ties": [[listed("f32", [0.5, 1.5, 2.5, -2.5])], (x) => x.round(), tf.round],
  square: [any, (x) => x.square(), tf.square],
  sqrt: [positive, (x) => x.sqrt(), tf.sqrt],
  rsqrt: [positive, (x) => x.rsqrt(), tf.rsqrt],
  reciprocal: [any, (x) => x.reciprocal(), tf.reciprocal],
  exp: [any, (x) => x.exp(), tf.exp],
  expm1: [any, (x) => x.expm1(), tf.expm1],
  log: [positive, (x) => x.log(), tf.log],
  log1p: [positive, (x) => x.log1p(), tf.log1p],
  sin: [any, (x) => x.sin(), tf.sin],
  cos: [any, (x) => x.cos(), tf.cos],
  tan: [unit, (x) => x.tan(), tf.tan],
  asin: [unit, (x) => x.asin(), tf.asin],
  acos: [unit, (x) => x.acos(), tf.acos],
  atan: [any, (x) => x.atan(), tf.atan],
  sinh: [any, (x) => x.sinh(), tf.sinh],
  cosh: [any, (x) => x.cosh(), tf.cosh],
  tanh: [any, (x) => x.tanh(), tf.tanh],
  erf: [any, (x) => x.erf(), tf.erf],
  isNaN: [special, (x) => x.isNaN(), tf.isNaN],
  isFinite: [special, (x) => x.isFinite(), tf.isFinite],
  isInf: [special, (x) => x.abs().eq(Infinity), tf.isInf],
  clamp: [any, (x) => x.clamp(-1, 2.5), (x) => tf.clipByValue(x, -1, 2.5)],
  "cast to i32": [any, (x) => x.cast("i32"), (x) => tf.cast(x, "int32")],
  "cast to f32": [integerPair, (x) => x.cast("f32"), (x) => tf.cast(x, "float32")],

  relu: [any, (x) => x.relu(), tf.relu],
  relu6: [[reals(MATRIX, -9, 9)], (x) => x.clamp(0, 6), tf.relu6],
  leakyRelu: [any, (x) => x.leakyRelu(0.2), (x) => tf.leakyRelu(x, 0.2)],
  prelu: [[reals(MATRIX), reals([37])], (x, slope) => where(x.gt(0), x, x.mul(slope)), tf.prelu],
  elu: [any, (x) => x.elu(), tf.elu],
  selu: [any, (x) => x.elu(1.6732632).mul(1.050701), tf.selu],
  sigmoid: [any, (x) => x.sigmoid(), tf.sigmoid],
  softplus: [any, (x) => x.softplus(), tf.softplus],
  step: [any, (x) => x.gt(0).cast("f32"), (x) => tf.step(x)],

  add: [pair, (x, y) => x.add(y), tf.add],
  "add, integers": [integerPair, (x, y) => x.add(y), tf.add],
  addN: [[...any, ...any, ...any], (x, y, z) => x.add(y).add(z), (...xs) => tf.addN(xs)],
  sub: [pair, (x, y) => x.sub(y), tf.sub],
  mul: [pair, (x, y) => x.mul(y), tf.mul],
  "mul, integers": [integerPair, (x, y) => x.mul(y), tf.mul],
  div: [pair, (x, y) => x.div(y), tf.div],
  floorDiv: [dividing, (x, y) => x.floorDiv(y), tf.floorDiv],
  mod: [[reals(MATRIX, -9, 9), listed("f32", [3, -0.75, 2.5], [3, 1, 1])], (x, y) => x.mod(y), tf.mod],
  "mod, integers": [dividing, (x, y) => x.mod(y), tf.mod],
  pow: [positivePair, (x, y) => x.pow(y), tf.pow],
  atan2: [pair, (x, y) => x.atan2(y), tf.atan2],
  maximum: [pair, (x, y) => x.maximum(y), tf.maximum],
  minimum: [pair, (x, y) => x.minimum(y), tf.minimum],
  squaredDifference: [pair, (x, y) => x.sub(y).square(), tf.squaredDifference],

  eq: [integerPair, (x, y) => x.eq(y), tf.equal],
  ne: [integerPair, (x, y) => x.ne(y), tf.notEqual],
  lt: [integerPair, (x, y) => x.lt(y), tf.less],
  le: [integerPair, (x, y) => x.le(y), tf.lessEqual],
  gt: [integerPair, (x, y) => x.gt(y), tf.greater],
  ge: [integerPair, (x, y) => x.ge(y), tf.greaterEqual],
  and: [masks, (x, y) => x.and(y), tf.logicalAnd],
  or: [masks, (x, y) => x.or(y), tf.logicalOr],
  xor: [masks, (x, y) => x.xor(y), tf.logicalXor],
  not: [masks, (x) => x.not(), tf.logicalNot],
  "and, integers": [[wholes(MATRIX, -99, 99), wholes(MATRIX, -99, 99)], (x, y) => x.and(y), tf.bitwiseAnd],
  where: [[flags(MATRIX), ...pair], (mask, x, y) => where(mask, x, y), tf.where],
};
