import { PAGE_BYTES } from "../../src/x64/emit.ts";
import { PROT_NONE, roundUp, System } from "../../src/x64/system.ts";

/** Memory beside a page that kills the process when it is touched. */
export interface GuardedArray {
  readonly address: number;
  /** Covers exactly the array, so any typed array can be laid over it. It must not be used after `release`. */
  readonly buffer: ArrayBuffer;
  release(): void;
}

let system: System | undefined;

/** Places `bytes` bytes of zeros right before, or right after, a guard page. It needs a native engine's platform. */
export function guardedArray(bytes: number, side: "before guard" | "after guard"): GuardedArray {
  system ??= new System();
  const inner = roundUp(bytes, PAGE_BYTES);
  const mapping = system.map(inner + 2 * PAGE_BYTES);
  const start = mapping.address + PAGE_BYTES;
  for (const guard of [mapping.address, start + inner]) system.protect(guard, PAGE_BYTES, PROT_NONE);
  const address = side === "after guard" ? start : start + inner - bytes;
  return { address, buffer: system.view(address, bytes), release: mapping.release };
}
