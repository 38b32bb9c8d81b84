import type { CpuDevice } from "./device.ts";
import { type CpuOptions, type Host, openCpu, targetsOn } from "./open.ts";
import type { TargetName } from "./vector/target.ts";
import { webWorkers } from "./wasm/web-workers.ts";

export { compile, runGraph } from "@rlx/runtime";
export type { CpuDevice, CpuInfo } from "./device.ts";
export type { CpuOptions, TargetName };

const web: Host = {
  openNative: () => "native code needs Node",
  workers: webWorkers,
  allocate: (bytes) => new ArrayBuffer(bytes),
  cores: () => globalThis.navigator?.hardwareConcurrency ?? 1,
};

/** The CPU, on its fastest target and all its cores unless told otherwise. */
export const cpu = (options: CpuOptions = {}): CpuDevice => openCpu(web, options);

/** The targets that can run here, fastest first. */
export const availableTargets = (): TargetName[] => targetsOn(web);
