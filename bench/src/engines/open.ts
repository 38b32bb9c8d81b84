import type { WorkerSetup } from "../harness/engine-process.ts";
import type { Engine } from "./engine.ts";

/** Loads one library, and none of the others. */
export async function openEngine({ engine: name, threads, python }: WorkerSetup): Promise<Engine> {
  switch (name) {
    case "ort-node":
    case "ort-web":
      return (await import("./onnxruntime.ts")).openOnnxRuntime(name, threads);
    case "jax-js":
      return (await import("./jax.ts")).openJax();
    case "tfjs":
      return (await import("./tfjs.ts")).openTfjs();
    case "pytorch":
      return (await import("./pytorch.ts")).openPyTorch(python!, threads);
    default:
      return (await import("./rlx.ts")).openRlx(name, threads);
  }
}
