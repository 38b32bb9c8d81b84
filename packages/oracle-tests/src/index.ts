export { describeDevice, type SuiteOptions } from "./describe-device.ts";
export { checkRandomGraph, type Disagreement } from "./graphs/check.ts";
export { randomTrial } from "./graphs/generate.ts";
export type { Run, Trial } from "./graphs/trial.ts";
