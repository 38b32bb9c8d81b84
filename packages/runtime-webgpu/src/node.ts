// The entry point under Node. It has the names of index.ts, which also supplies its types.
import type { WebGpuDevice } from "./device.ts";
import { type Host, openWebGpu, type WebGpuOptions } from "./open.ts";

export { compile, findDivergence, runGraph } from "@rlx/runtime";
export type { WebGpuDevice, WebGpuInfo, WebGpuStatistics } from "./device.ts";
export type { WebGpuOptions };

/** Dawn stops when this is collected, so it is kept. It does not hold the process open. */
let dawn: Promise<GPU> | undefined;

async function loadDawn(): Promise<GPU> {
  const { create } = await import("webgpu").catch((error: Error) => {
    throw new Error(`the webgpu package did not load (${error.message.split("\n")[0]})`);
  });
  return create([]);
}

const node: Host = {
  async gpu() {
    if (globalThis.navigator?.gpu) return navigator.gpu;
    dawn ??= loadDawn();
    return dawn;
  },
  advice:
    "Node needs the webgpu package from npm and a GPU driver, on Linux with Vulkan's loader (libvulkan1). Without a " +
    "GPU, set VK_ICD_FILENAMES to a software driver, such as the vk_swiftshader_icd.json that comes with Chromium; " +
    "or use cpu().",
};

export const webgpu = (options: WebGpuOptions = {}): Promise<WebGpuDevice> => openWebGpu(node, options);
