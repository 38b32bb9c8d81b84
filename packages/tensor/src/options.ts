import { describe, RlxError } from "@rlx/ir";

/** Refuses anything but an object with known keys. A misspelt option would otherwise give a wrong answer silently. */
export function checkOptions<Options extends object>(
  caller: string,
  options: Options | undefined,
  known: readonly (keyof Options & string)[],
): Options | undefined {
  if (options === undefined) return options;
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new RlxError(`${caller}: the options must be an object such as { ${known[0]} }, got ${describe(options)}`);
  }
  const unknown = Object.keys(options).find((key) => !known.some((name) => name === key));
  if (unknown !== undefined) {
    throw new RlxError(`${caller}: ${describe(unknown)} is not an option (${known.join(", ")})`);
  }
  return options;
}

export function checkFunction(caller: string, fn: unknown): void {
  if (typeof fn !== "function") throw new RlxError(`${caller}: needs a function, but got ${typeof fn}`);
}

/** An option that names one argument or several by position, as a list. */
export function argumentPlaces(caller: string, option: string, given: number | readonly number[]): number[] {
  const places = [given].flat();
  if (places.every((n) => Number.isSafeInteger(n) && n >= 0) && new Set(places).size === places.length) return places;
  throw new RlxError(`${caller}: ${option} must be distinct positions of arguments, from 0 up, got ${describe(given)}`);
}

export function requireArguments(caller: string, option: string, places: readonly number[], count: number): void {
  const missing = places.find((place) => place >= count);
  if (missing !== undefined) {
    throw new RlxError(`${caller}: ${option} names argument ${missing}, but the call has only ${count}`);
  }
}
