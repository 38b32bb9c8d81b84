import { FLOATS } from "./floats.ts";
import { FUNCTIONS } from "./functions.ts";
import { INTEGERS } from "./integers.ts";

let library: ReadonlyMap<string, string> | undefined;

/** A blank line parts each function from the next. */
function readLibrary(): Map<string, string> {
  const sources = [FLOATS, FUNCTIONS, INTEGERS].flatMap((text) => text.replace(/^ *\/\/.*\n/gm, "").split("\n\n"));
  return new Map(sources.map((source) => [/fn (\w+)/.exec(source)![1]!, source.trim()]));
}

/** The library functions that some code calls, directly or not. */
export function functionsCalledBy(code: string): string[] {
  library ??= readLibrary();
  const sources = new Set([code]);
  for (const source of sources) {
    for (const [name] of source.matchAll(/\w+(?=\()/g)) if (library.has(name)) sources.add(library.get(name)!);
  }
  return [...sources].slice(1);
}
