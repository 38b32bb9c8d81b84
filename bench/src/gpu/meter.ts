import { create, globals } from "webgpu";

/** What the current run has asked of the GPU. */
export const meter = { dispatches: 0, lastSubmission: 0 };

/** Gives every library the same WebGPU, as a browser would, and counts what they all do with it in one way. */
export function installWebGpu(): void {
  Object.assign(globalThis, globals);
  const navigator = { gpu: create([]), userAgent: "", hardwareConcurrency: 1 };
  Object.defineProperty(globalThis, "navigator", { value: navigator, configurable: true });

  const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
  GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...grid) {
    meter.dispatches++;
    return dispatchWorkgroups.apply(this, grid);
  };
  const { submit, writeBuffer } = GPUQueue.prototype;
  // Unlike a browser, Dawn's binding cannot read shared memory, which is where onnxruntime-web keeps its tensors.
  GPUQueue.prototype.writeBuffer = function (buffer, offset, data, ...range) {
    const isShared = data instanceof Uint8Array && data.buffer instanceof SharedArrayBuffer;
    return writeBuffer.call(this, buffer, offset, (isShared ? data.slice() : data) as BufferSource, ...range);
  };
  GPUQueue.prototype.submit = function (commands) {
    submit.call(this, commands);
    meter.lastSubmission = performance.now();
  };
}
