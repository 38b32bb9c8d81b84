import { describeDevice } from "@rlx/oracle-tests";
import { describeOnGpu, withDefaultLimits } from "./adapter.ts";

describeOnGpu("with WebGPU's default limits and no features", () =>
  describeDevice("webgpu", withDefaultLimits, { randomGraphs: 40, seed: 40 }),
);
