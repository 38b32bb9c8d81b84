import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { RlxError } from "@rlx/tensor";

/** More than these examples can get through. The rest of a larger file is not read. */
const MOST_BYTES = 2 ** 24;

/** A tenth of it must fill a window of 65 characters, for validation. */
const FEWEST_CHARACTERS = 650;

const ENCODING_BY_MARK: Readonly<Record<string, string>> = { fffe: "utf-16le", feff: "utf-16be" };

/** A text to train on, without its byte order mark, and with one way to end a line and to write an accent. */
export async function readText(path: string): Promise<string> {
  const refuse = (problem: string): never => {
    throw new RlxError(`cannot train on ${path}: ${problem}`);
  };
  const bytes = await buffer(createReadStream(path, { end: MOST_BYTES - 1 })).catch((error: NodeJS.ErrnoException) =>
    refuse(error.code === "ENOENT" ? "there is no such file" : error.message),
  );
  const text = decode(bytes)?.normalize().replace(/\r\n?/g, "\n");
  if (text === undefined || text.includes("\0")) return refuse("it is not text in UTF-8; save it in that encoding");
  const count = [...text.slice(0, 2 * FEWEST_CHARACTERS)].length;
  if (count < FEWEST_CHARACTERS) refuse(`it has ${count} characters, and at least ${FEWEST_CHARACTERS} are needed`);
  return text;
}

function decode(bytes: Buffer): string | undefined {
  const decoder = new TextDecoder(ENCODING_BY_MARK[bytes.toString("hex", 0, 2)], { fatal: true });
  try {
    // A file that was cut short may end inside a character.
    return decoder.decode(bytes, { stream: bytes.length === MOST_BYTES });
  } catch {
    return undefined;
  }
}
