import type { Engine, EngineName } from "./engine.ts";

/** Loads one library, and none of the others. */
export async function openEngine(name: EngineName, threads: number): Promise<Engine> {
  switch (name) {
    case "ort-node":
    case "ort-web":
      return (await import("./onnxruntime.ts")).openOnnxRuntime(name, threads);
    case "jax-js":
      return (await import("./jax.ts")).openJax();
    case "tfjs":
      return (await import("./tfjs.ts")).openTfjs();
    default:
      return (await import("./rlx.ts")).openRlx(name, threads);
  }
}
