import { randomUUID } from "node:crypto";
import { mkdir, open, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, RlxError } from "@rlx/ir";
import { browser, type Chunks, type Location, type Platform } from "./platform.ts";
import { type ByteReader, unreadable } from "./reader.ts";

/** Paths and `file:` URLs are on disk, and any other URL is fetched. */
export const node: Platform = {
  open(location, options) {
    const path = pathOf(location);
    return path === undefined ? browser.open(location, options) : openFile(path);
  },

  beside(location, parts) {
    const path = pathOf(location);
    return path === undefined ? browser.beside(location, parts) : join(dirname(path), ...parts);
  },

  async write(files, signal) {
    const drafts: { readonly path: string; readonly draft: string }[] = [];
    let current: unknown;
    try {
      for (const [location, chunks] of files) {
        current = location;
        const path = await destinationOf(location);
        // In the same folder, so on the same file system, where a rename is atomic.
        const draft = join(dirname(path), `.${randomUUID()}.tmp`);
        drafts.push({ path, draft });
        await writeDraft(draft, path, chunks, signal);
      }
      signal?.throwIfAborted();
      for (const { path, draft } of drafts) {
        current = path;
        await rename(draft, path);
      }
    } catch (cause) {
      await node.remove(drafts.map(({ draft }) => draft));
      signal?.throwIfAborted();
      if (cause instanceof RlxError) throw cause;
      throw new RlxError(`cannot write ${current}: ${(cause as Error).message}`, { cause });
    }
  },

  async remove(locations) {
    await Promise.allSettled(locations.map((location) => rm(location)));
  },
};

/** Undefined for a URL that is not on disk. */
function pathOf(location: Location): string | undefined {
  if (typeof location === "string" && !(/^(https?|file):\/\//.test(location) && URL.canParse(location)))
    return location;
  const url = new URL(location);
  return url.protocol === "file:" ? fileURLToPath(url) : undefined;
}

/** Follows a symbolic link, so that the link stays one. */
async function destinationOf(location: Location): Promise<string> {
  const path = typeof location === "string" || location instanceof URL ? pathOf(location) : undefined;
  if (!path) throw new RlxError(`cannot write ${describe(location)}: it must be a path or a file: URL`);
  await mkdir(dirname(path), { recursive: true });
  return realpath(path).catch(() => path);
}

async function writeDraft(draft: string, path: string, chunks: Chunks, signal?: AbortSignal): Promise<void> {
  const old = await stat(path).catch(() => undefined);
  if (old && !old.isFile()) throw new Error("it is not a file");
  const file = await open(draft, "wx");
  try {
    if (old) await file.chmod(old.mode);
    await writeFile(file, chunks, { signal });
    // Otherwise a power cut could leave the new name on data that never reached the disk.
    await file.sync();
  } finally {
    await file.close();
  }
}

async function openFile(path: string): Promise<ByteReader> {
  const refuse = (cause: unknown): never => {
    throw unreadable(path, cause);
  };
  // Opening a named pipe would wait for a writer.
  if (!(await stat(path).catch(refuse)).isFile()) refuse("it is not a file");
  const file = await open(path).catch(refuse);
  return {
    label: path,
    size: (await file.stat()).size,
    async readInto(target, offset) {
      for (let filled = 0; filled < target.length; ) {
        const { bytesRead } = await file.read(target, filled, target.length - filled, offset + filled).catch(refuse);
        if (bytesRead === 0) refuse("it was truncated while it was being read");
        filled += bytesRead;
      }
    },
    close: () => file.close(),
  };
}
