import { bufferBytes } from "@rlx/runtime";
import { variantsOf } from "../schedules/context.ts";
import type { Schedule } from "../schedules/schedule.ts";
import { sizeClass } from "./pool.ts";

/** The scratch buffers of a run, and the one that each temporary lives in. */
export interface Scratch {
  readonly sizes: readonly number[];
  readonly places: ReadonlyMap<number, number>;
}

/** Temporaries that are never live together share a buffer. One dispatch may not read and write parts of one, so it is a whole buffer. */
export function planScratch({ buffers, steps }: Schedule): Scratch {
  const used = steps.map((step) => {
    const ids = new Set(variantsOf(step)[0]!.windows.map(({ buffer }) => buffer));
    return [...ids].filter((id) => buffers[id]?.kind === "temporary");
  });
  const lastUse = new Map(used.flatMap((ids, step) => ids.map((id) => [id, step])));
  const sizes: number[] = [];
  const places = new Map<number, number>();
  const free = new Map<number, number[]>();
  for (const [step, ids] of used.entries()) {
    for (const id of ids.filter((own) => !places.has(own))) {
      const bytes = sizeClass(bufferBytes(buffers[id]!));
      if (!free.has(bytes)) free.set(bytes, []);
      places.set(id, free.get(bytes)!.pop() ?? sizes.push(bytes) - 1);
    }
    for (const id of ids) if (lastUse.get(id) === step) free.get(sizes[places.get(id)!]!)!.push(places.get(id)!);
  }
  return { sizes, places };
}
