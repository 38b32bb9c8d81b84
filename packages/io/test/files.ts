import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { mapTree } from "@rlx/tensor";
import { onTestFinished } from "vitest";

export const fixturePath = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
export const fixture = (name: string) => new Uint8Array(readFileSync(fixturePath(name)));

/** What most fixtures hold: 0 to 23 as `[2, 3, 4]`. */
export const CUBE = [0, 12].map((i) => [0, 4, 8].map((j) => [0, 1, 2, 3].map((k) => i + j + k)));

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "rlx-io-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A tree in a form that `toEqual` can compare. */
export const plain = (tree: unknown) => mapTree(tree, (tensor) => [tensor.dtype, tensor.shape, tensor.dataSync()]);
