export {
  type AvgPoolOptions,
  type CustomOp,
  customOp,
  DataError,
  DeviceError,
  type Dim,
  type DType,
  DTypeError,
  type MaxPoolOptions,
  OutOfMemoryError,
  type PadMode,
  type ResizeOptions,
  RlxError,
  type RopeOptions,
  type ScatterReduction,
  type Shape,
  ShapeError,
  shape,
} from "@rlx/ir";
export { defaultDevice, setDefaultDevice } from "./devices.ts";
export {
  add,
  applyOp,
  applyOpAll,
  cat,
  categorical,
  compute,
  computeAsync,
  div,
  einsum,
  mul,
  pow,
  stack,
  sub,
  where,
} from "./functions.ts";
export type { TensorData, TypedData } from "./host-data.ts";
export type { ConvOptions, ConvTransposeOptions } from "./methods/images.ts";
export type { AttentionOptions } from "./methods/networks.ts";
export type { Nested, ReadonlyTypedArray } from "./methods/reading.ts";
export type { Axes, SortOptions, TopkOptions } from "./methods/reductions.ts";
export type { TensorLike } from "./operands.ts";
export { promoteTypes } from "./promotion.ts";
export type { Seed } from "./seeds.ts";
export type { SliceSpec } from "./slices.ts";
export { Tensor } from "./tensor.ts";
export { type Mapped, mapNamed, mapTree, treeEntries, treeLeaves } from "./tensor-trees.ts";
export { type Jitted, jit } from "./trace/jit.ts";
export { GraphScope, graph, graphWith } from "./trace/scope.ts";
export type { Tree } from "./tree.ts";
