import { open } from "node:fs/promises";
import { type ByteReader, download, unreadable } from "./source.ts";

/** One `read` takes less than 2 GiB. */
const MAX_READ = 2 ** 30;

/** Opens a path or a `file:` URL on disk, and fetches any other URL. */
export async function openInNode(location: string | URL): Promise<ByteReader> {
  const url =
    typeof location === "string" && /^(https?|file):\/\//.test(location) && URL.canParse(location)
      ? new URL(location)
      : location;
  return url instanceof URL && url.protocol !== "file:" ? download(url) : openFile(url);
}

async function openFile(path: string | URL): Promise<ByteReader> {
  const label = String(path);
  const refuse = (cause: unknown): never => {
    throw unreadable(label, cause);
  };
  const file = await open(path).catch(refuse);
  const stats = await file.stat();
  if (!stats.isFile()) {
    await file.close();
    refuse("it is not a file");
  }
  return {
    label,
    size: stats.size,
    async readInto(target, offset) {
      for (let filled = 0; filled < target.length; ) {
        const length = Math.min(target.length - filled, MAX_READ);
        const { bytesRead } = await file.read(target, filled, length, offset + filled).catch(refuse);
        if (bytesRead === 0) refuse("it was truncated while it was being read");
        filled += bytesRead;
      }
    },
    close: () => file.close(),
  };
}
