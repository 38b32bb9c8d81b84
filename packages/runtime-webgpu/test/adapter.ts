import type { Device } from "@rlx/runtime";
import { afterAll, beforeAll, describe } from "vitest";
import { type WebGpuDevice, webgpu } from "../src/node.ts";

/** Under RLX_REQUIRE_WEBGPU, having no adapter is a failure. */
export const hasAdapter = await webgpu().then(
  (device) => {
    device.close();
    return true;
  },
  (error) => (process.env.RLX_REQUIRE_WEBGPU ? Promise.reject(error) : false),
);

export const describeOnGpu = describe.skipIf(!hasAdapter);

let dawn: GPU | undefined;

/** What a browser has as `navigator.gpu`. */
export async function dawnGpu(): Promise<GPU> {
  dawn ??= (await import("webgpu")).create([]);
  return dawn;
}

/** A `GPUDevice` with WebGPU's default limits and no features. */
export async function plainGpuDevice(): Promise<GPUDevice> {
  return (await (await dawnGpu()).requestAdapter())!.requestDevice();
}

export const withDefaultLimits = async (): Promise<WebGpuDevice> => webgpu({ device: await plainGpuDevice() });

/** One device for the tests of a `describe`. */
export function sharedDevice<D extends Device>(open: () => Promise<D>): () => D {
  let device: D;
  beforeAll(async () => {
    device = await open();
  });
  afterAll(() => device.close());
  return () => device;
}
