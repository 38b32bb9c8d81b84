// What Node loads in place of index.ts: the same names, with paths and `file:` URLs read from disk.
import type { Tensor } from "@rlx/tensor";
import { openInNode } from "./node-file.ts";
import { readSafetensors } from "./safetensors/load.ts";
import type { Source } from "./source.ts";

export * from "./index.ts";

/** The tensors of a safetensors file, by name. A string is a path, unless it starts like a URL. */
export function loadSafetensors(source: Source): Promise<Record<string, Tensor>> {
  return readSafetensors(source, openInNode);
}
