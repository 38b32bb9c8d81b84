import type { Engine } from "../src/engine.ts";
import { openWasmEngine } from "../src/wasm/engine.ts";
import { nodeWorkers } from "../src/wasm/node-workers.ts";
import { openNativeEngine } from "../src/x64/engine.ts";

/** Every engine that runs on this machine. */
export const engines: readonly Engine[] = [
  openWasmEngine(nodeWorkers),
  openNativeEngine("avx2"),
  openNativeEngine("avx512"),
].filter((engine) => typeof engine !== "string");
