import { DeviceError, RlxError } from "@rlx/ir";

/** Runs `work`, and returns its result with the first error of one kind that the device reports for it. */
export function watching<T>(gpu: GPUDevice, filter: GPUErrorFilter, work: () => T): [T, Promise<GPUError | null>] {
  // Popping a scope rejects once the device is gone, which the read finds out for itself.
  const pop = () => gpu.popErrorScope().catch(() => null);
  gpu.pushErrorScope(filter);
  try {
    return [work(), pop()];
  } catch (error) {
    pop();
    throw error;
  }
}

export function asRlxError(error: unknown): RlxError {
  if (error instanceof RlxError) return error;
  return new DeviceError(`webgpu: ${(error as Error | undefined)?.message ?? error}`, { cause: error });
}
