import type { Scalar } from "../data/scalar.ts";
import { isStoredTensor, type StoredTensor } from "../data/tensor.ts";
import type { Graph } from "../graph/graph.ts";
import { isGraph } from "../graph/subgraphs.ts";
import { type Dim, dims, isDim } from "../types/dims.ts";
import { type DType, isDType } from "../types/dtype.ts";
import { isSize, shape as makeShape, type Shape } from "../types/shape.ts";

/** What an attribute may hold. Ops come from JavaScript and from files, so `infer` checks this first. */
export interface AttributeType<T> {
  /** Finishes the sentence "the attribute must be ...". */
  readonly description: string;
  accepts(value: unknown): value is T;
  /** Replaces symbols by their sizes. Only types that can hold dims have it. */
  bind?(value: T, sizes: ReadonlyMap<string, number>): T;
}

function attributeType<T>(
  description: string,
  accepts: (value: unknown) => boolean,
  bind?: AttributeType<T>["bind"],
): AttributeType<T> {
  return { description, accepts: accepts as (value: unknown) => value is T, bind };
}

function wholeFrom(least: number): AttributeType<number> {
  return attributeType(
    `a whole number from ${least} up`,
    (value) => Number.isSafeInteger(value) && (value as number) >= least,
  );
}

export const flag = attributeType<boolean>("true or false", (value) => typeof value === "boolean");
export const text = attributeType<string>("a string", (value) => typeof value === "string");
export const real = attributeType<number>("a number", (value) => typeof value === "number");
export const integer = attributeType<number>("a whole number", Number.isSafeInteger);
export const bigInteger = attributeType<bigint>("a bigint", (value) => typeof value === "bigint");
export const natural = wholeFrom(0);
export const positive = wholeFrom(1);
export const scalar = attributeType<Scalar>(
  "a number or a bigint",
  (value) => typeof value === "number" || typeof value === "bigint",
);
export const dtype = attributeType<DType>("a dtype", isDType);
export const tensor = attributeType<StoredTensor>("a stored tensor", isStoredTensor);
export const graph = attributeType<Graph>("a graph", isGraph, (value, sizes) => value.withSizes(sizes));

/** A dim that may be negative, such as a bound. */
export const dim = attributeType<Dim>("a whole number or a symbolic size", isDim, dims.evaluate);
export const size = attributeType<Dim>("a whole number from 0 up or a symbolic size", isSize, dims.evaluate);

export function listOf<T>(item: AttributeType<T>): AttributeType<readonly T[]> {
  const { bind } = item;
  return attributeType<readonly T[]>(
    `a list, each item ${item.description}`,
    (value) => Array.isArray(value) && value.findIndex((each) => !item.accepts(each)) < 0,
    bind && ((list, sizes) => list.map((each) => bind(each, sizes))),
  );
}

export function oneOf<const T extends string>(...choices: readonly T[]): AttributeType<T> {
  return attributeType(`one of ${choices.join(", ")}`, (value) => choices.includes(value as T));
}

export function optional<T>(type: AttributeType<T>): AttributeType<T | undefined> {
  return attributeType(type.description, (value) => value === undefined || type.accepts(value));
}

export const sizes = listOf(size);

export const shape = attributeType<Shape>(
  "made by shape(dims, dtype)",
  (value) => {
    const candidate = value as Partial<Shape> | null | undefined;
    return isDType(candidate?.dtype) && sizes.accepts(candidate.dims) && candidate.rank === candidate.dims.length;
  },
  (value, symbolSizes) => makeShape(sizes.bind!(value.dims, symbolSizes), value.dtype),
);
