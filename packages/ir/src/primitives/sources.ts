import { type Scalar, toScalar } from "../data/scalar.ts";
import type { StoredTensor } from "../data/tensor.ts";
import { DTypeError, RlxError, ShapeError } from "../errors.ts";
import * as attribute from "../ops/attributes.ts";
import type { Evaluated, Sources } from "../ops/definition.ts";
import { fromValues, sizesOf } from "../reference/layout.ts";
import type { Dim } from "../types/dims.ts";
import type { DType } from "../types/dtype.ts";
import { type Shape, shape } from "../types/shape.ts";

interface Declaration {
  name: string;
  shape: Shape;
}

/** The primitives that have no inputs. */
export interface SourceOps {
  /** Data that each run supplies. */
  input: Declaration;
  /** Data that stays the same between runs. */
  param: Declaration;
  /** A rank-0 value, already rounded to the dtype. */
  literal: { value: Scalar; dtype: DType };
  /** Data that is part of the graph. */
  constant: { tensor: StoredTensor };
  /** The i32 vector 0, 1, ..., size - 1. */
  iota: { size: Dim };
  /** A size as a rank-0 i32. */
  dimension: { size: Dim };
}

const declaration: Evaluated<Declaration> = {
  attributes: { name: attribute.text, shape: attribute.shape },
  arity: 0,
  infer: (_, op) => shape(op.shape.dims, op.shape.dtype),
  evaluate: (_, { name }) => {
    throw new RlxError(`"${name}" has no value until a run supplies one`);
  },
};

function fittingI32(size: Dim): Dim {
  if (typeof size === "number" && size >= 2 ** 31) throw new ShapeError(`the size ${size} does not fit in an i32`);
  return size;
}

function scalarTensor(value: Scalar, dtype: DType): StoredTensor {
  return fromValues(dtype, [], (values) => {
    values[0] = value;
  });
}

export const sourceOps: Sources<SourceOps> = {
  input: declaration,
  param: declaration,
  literal: {
    attributes: { value: attribute.scalar, dtype: attribute.dtype },
    arity: 0,
    infer: (_, { value, dtype }) => {
      if (!Object.is(toScalar(value, dtype), value)) {
        throw new DTypeError(`the ${typeof value} ${value} is not an element of ${dtype}; constant() converts it`);
      }
      return shape([], dtype);
    },
    evaluate: (_, { value, dtype }) => scalarTensor(value, dtype),
  },
  constant: {
    attributes: { tensor: attribute.tensor },
    arity: 0,
    infer: (_, { tensor }) => shape(tensor.shape, tensor.dtype),
    evaluate: (_, { tensor }) => tensor,
  },
  iota: {
    attributes: { size: attribute.size },
    arity: 0,
    infer: (_, { size }) => shape([fittingI32(size)], "i32"),
    evaluate: (_inputs, _op, result) =>
      fromValues("i32", sizesOf(result), (values) => {
        for (let i = 0; i < values.length; i++) values[i] = i;
      }),
  },
  dimension: {
    attributes: { size: attribute.dim },
    arity: 0,
    infer: (_, { size }) => {
      fittingI32(size);
      return shape([], "i32");
    },
    evaluate: (_, { size }) => scalarTensor(size as number, "i32"),
  },
};
