// The CPU benchmark's engines, with each library moved to WebGPU. No library can read a GPU without waiting, so where
// an engine calls `dataSync` it gets `data`, whose promise a step may return.
import { createRequire } from "node:module";
import type { Array as JaxArray } from "@jax-js/jax";
import type { Tensor } from "@tensorflow/tfjs-core";
import type { Engine } from "../engines/engine.ts";

export const GPU_ENGINES = {
  async rlx(): Promise<Engine> {
    const engine = (await import("../engines/rlx.ts")).openRlx("wasm", 1);
    (await import("@rlx/tensor")).setDefaultDevice(await (await import("@rlx/runtime-webgpu")).webgpu());
    return engine;
  },

  async "jax-js"(): Promise<Engine> {
    // Its attention needs the helpers of iterators, which Node 20 lacks.
    createRequire(import.meta.url)("core-js/actual/iterator");
    const engine = await (await import("../engines/jax.ts")).openJax();
    const jax = await import("@jax-js/jax");
    await jax.init("webgpu");
    jax.defaultDevice("webgpu");
    const { data, dataSync } = jax.Array.prototype;
    // It reads its own constants with `dataSync`, which only throws for an array that is really on the GPU.
    function read(this: JaxArray): unknown {
      try {
        return dataSync.call(this);
      } catch {
        return data.call(this);
      }
    }
    Object.assign(jax.Array.prototype, { dataSync: read });
    return engine;
  },

  async tfjs(): Promise<Engine> {
    const engine = await (await import("../engines/tfjs.ts")).openTfjs();
    await import("@tensorflow/tfjs-backend-webgpu");
    const tf = await import("@tensorflow/tfjs-core");
    if (!(await tf.setBackend("webgpu"))) throw new Error("the WebGPU backend of tfjs did not start");
    // The engine disposes of its result at once, and a clone keeps the data alive until it has been read.
    function dataSync(this: Tensor): Promise<unknown> {
      const kept = tf.clone(this);
      return kept.data().finally(() => kept.dispose());
    }
    Object.assign(tf.Tensor.prototype, { dataSync });
    return engine;
  },

  async "ort-web"(): Promise<Engine> {
    const [ort, onGpu] = [await import("onnxruntime-web"), await import("onnxruntime-web/webgpu")];
    onGpu.env.wasm.numThreads = 1;
    const create = (model: Uint8Array, options: object) =>
      onGpu.InferenceSession.create(model, { ...options, executionProviders: ["webgpu"] });
    Object.assign(ort.InferenceSession, { create });
    return (await import("../engines/onnxruntime.ts")).openOnnxRuntime("ort-web", 1);
  },
};

export type GpuEngineName = keyof typeof GPU_ENGINES;
