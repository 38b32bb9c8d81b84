// What Node loads in place of index.ts: the same names, with paths and `file:` URLs on disk.
import { fileFunctions } from "./files.ts";
import { node } from "./sources/node-platform.ts";

export * from "./index.ts";

export const { loadNpy, loadNpz, loadSafetensors, openSafetensors, saveNpy, saveNpz, saveSafetensors, withSource } =
  fileFunctions(node);
