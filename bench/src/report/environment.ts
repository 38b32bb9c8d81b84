import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import type { PeerName } from "../engines/engine.ts";

const PACKAGES: Record<Exclude<PeerName, "pytorch">, string> = {
  "ort-node": "onnxruntime-node",
  "ort-web": "onnxruntime-web",
  "jax-js": "@jax-js/jax",
  tfjs: "@tensorflow/tfjs-backend-wasm",
};

export interface Environment {
  readonly cpu: string;
  readonly node: string;
  /** By package name. */
  readonly versions: Readonly<Record<string, string>>;
}

export function describeEnvironment(peers: readonly PeerName[], python: string | undefined): Environment {
  const torch = () =>
    execFileSync(python!, ["-c", "import torch; print(torch.__version__)"], { encoding: "utf8" }).trim();
  return {
    cpu: `${cpus()[0]?.model ?? "unknown CPU"} (${process.platform}-${process.arch})`,
    node: process.versions.node,
    versions: Object.fromEntries(
      peers.map((peer) => (peer === "pytorch" ? ["PyTorch", torch()] : [PACKAGES[peer], versionOf(PACKAGES[peer])])),
    ),
  };
}

/** Not every package exports its manifest, so it is read from beside `dist`. */
function versionOf(name: string): string {
  return JSON.parse(readFileSync(new URL(`../node_modules/${name}/package.json`, import.meta.url), "utf8")).version;
}
