import type { Tensor } from "@rlx/tensor";
import { readSafetensors } from "./safetensors/load.ts";
import { download, type Source } from "./source.ts";

export type { Source } from "./source.ts";
export { unflatten } from "./unflatten.ts";

/** The tensors of a safetensors file, by name. A string is a path in Node and a URL in a browser. */
export function loadSafetensors(source: Source): Promise<Record<string, Tensor>> {
  return readSafetensors(source, download);
}
