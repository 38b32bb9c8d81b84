import { RlxError } from "@rlx/ir";
import { openUrl } from "./http.ts";
import type { ByteReader, ReadOptions } from "./reader.ts";

export type Location = string | URL;

/** A file's bytes, made as they are asked for. */
export type Chunks = AsyncIterable<Uint8Array>;

/** What a string or a URL means where the code runs. */
export interface Platform {
  open(location: Location, options: ReadOptions): Promise<ByteReader>;
  /** The file at a relative path, given by its parts, from the folder of another. */
  beside(location: Location, parts: readonly string[]): Location;
  /** Replaces files in the order given, and none until all are written. */
  write(files: readonly (readonly [Location, Chunks])[], signal: AbortSignal | undefined): Promise<void>;
  /** Deletes those of the files that it can. */
  remove(locations: readonly Location[]): Promise<void>;
}

async function needsNode(): Promise<never> {
  throw new RlxError("only Node can save to a path; encodeSafetensors, encodeNpy and encodeNpz give a file's bytes");
}

export const browser: Platform = {
  open: openUrl,
  beside: (location, parts) => new URL(parts.map(encodeURIComponent).join("/"), new Request(location).url),
  write: needsNode,
  remove: needsNode,
};
