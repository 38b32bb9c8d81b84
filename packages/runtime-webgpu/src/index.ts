import type { WebGpuDevice } from "./device.ts";
import { type Host, openWebGpu, type WebGpuOptions } from "./open.ts";

export { compile, findDivergence, runGraph } from "@rlx/runtime";
export type { WebGpuDevice, WebGpuInfo, WebGpuStatistics } from "./device.ts";
export type { WebGpuOptions };

const web: Host = {
  gpu: async () => globalThis.navigator?.gpu ?? Promise.reject(new Error("there is no navigator.gpu")),
  advice: "Use a browser with WebGPU turned on, and a page served over HTTPS or from localhost; or use cpu().",
};

/**
 * A new device on the GPU, or on a `GPUDevice` that it adopts.
 * @example setDefaultDevice(await webgpu());
 */
export const webgpu = (options: WebGpuOptions = {}): Promise<WebGpuDevice> => openWebGpu(web, options);
