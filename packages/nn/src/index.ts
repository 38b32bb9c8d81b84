export {
  constant,
  type Initializer,
  type KaimingOptions,
  kaimingNormal,
  kaimingUniform,
  type NormalOptions,
  normal,
  truncatedNormal,
  uniform,
  type XavierOptions,
  xavierNormal,
  xavierUniform,
} from "./initializers.ts";
export {
  type AttentionInputs,
  type AttentionParams,
  type KvCache,
  type MultiHeadAttentionOptions,
  multiHeadAttention,
} from "./layers/attention.ts";
export { compose, type Stage, sequential } from "./layers/compose.ts";
export {
  type ConvLayerOptions,
  type ConvTransposeLayerOptions,
  conv1d,
  conv2d,
  conv3d,
  convTranspose1d,
  convTranspose2d,
  convTranspose3d,
} from "./layers/convolution.ts";
export { dropout } from "./layers/dropout.ts";
export { avgPool2d, flatten, gelu, maxPool2d, relu, sigmoid, silu, tanh } from "./layers/functions.ts";
export type {
  ApplyOptions,
  Bound,
  BoundParts,
  Layer,
  None,
  ParamsOf,
  PartParams,
  PartState,
  StateOf,
  StateSizes,
} from "./layers/layer.ts";
export { type EmbeddingOptions, embedding, type LinearOptions, linear, type WeightAndBias } from "./layers/linear.ts";
export {
  type BatchNormOptions,
  batchNorm,
  groupNorm,
  layerNorm,
  type NormOptions,
  type NormParams,
  type RunningStatistics,
  rmsNorm,
} from "./layers/normalization.ts";
export { type Parameter, parameter } from "./layers/parameter.ts";
export {
  type GruState,
  gru,
  type LstmState,
  lstm,
  type RecurrentOptions,
  type RecurrentParams,
} from "./layers/recurrent.ts";
export { type ClassLossOptions, type CrossEntropyOptions, crossEntropy, nllLoss } from "./losses/classes.ts";
export {
  type BinaryLossOptions,
  binaryCrossEntropy,
  binaryCrossEntropyWithLogits,
  huberLoss,
  type KlDivOptions,
  klDiv,
  type LogitLossOptions,
  l1Loss,
  mseLoss,
  smoothL1Loss,
} from "./losses/elementwise.ts";
export type { LossOptions } from "./losses/reduction.ts";
export { type AdamMoment, type AdamOptions, adam, adamW } from "./optimizers/adam.ts";
export { clipByGlobalNorm, clipByValue, globalNorm } from "./optimizers/clipping.ts";
export { type LionOptions, lion } from "./optimizers/lion.ts";
export type { Mask } from "./optimizers/mask.ts";
export { type MuonOptions, muon } from "./optimizers/muon.ts";
export type { Optimizer, OptimizerOptions, OptimizerState } from "./optimizers/optimizer.ts";
export {
  constantSchedule,
  cosineSchedule,
  type LearningRate,
  linearSchedule,
  type RampOptions,
  type Schedule,
  type StepScheduleOptions,
  stepSchedule,
  warmup,
} from "./optimizers/schedules.ts";
export { type SgdOptions, sgd } from "./optimizers/sgd.ts";
export { foldSeed } from "./seeds.ts";
export { type LoadStateDictOptions, loadStateDict, stateDict } from "./state-dict.ts";
