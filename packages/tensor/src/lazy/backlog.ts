import { isTracing } from "../trace/tracing.ts";
import { attemptEarly, contentsOf } from "./evaluate.ts";
import { ancestry, clock, type LazyNode } from "./node.ts";
import { isWorthKeeping, MODEST_BYTES, totalBytes } from "./schedule.ts";

/** Deep enough that a cut seldom costs a fusion, and shallow enough that what is cut off compiles quickly. */
const MAX_DEPTH = 256;

/** Evaluating for memory's sake must free this many times what it allocates, or ops on large tensors would not fuse. */
const MIN_GAIN = 4;

/**
 * Evaluates an unread chain before it grows very deep or pins much memory. Data that is older than the chain was
 * in memory anyway, so the chain is only weighed once much new data has been made during its life.
 */
export function limitBacklog(node: LazyNode): void {
  if (node.depth < MAX_DEPTH && clock.bytes - node.pendingSince < MODEST_BYTES) return;
  if (node.isTraced || node.contents || isTracing()) return;

  const history = ancestry([node], (ancestor) => !ancestor.recipe);
  // Depths are too high wherever an ancestor has been evaluated since they were noted.
  for (const each of history) each.depth = each.parents.reduce((depth, parent) => Math.max(depth, parent.depth + 1), 0);
  const pinned = totalBytes(history.filter((ancestor) => ancestor.contents));
  const isHeavy = pinned >= Math.max(MODEST_BYTES, MIN_GAIN * node.byteLength);
  const isDeep = node.depth >= (isWorthKeeping(node, pinned) ? MAX_DEPTH : 2 * MAX_DEPTH);
  if (isHeavy || isDeep) {
    attemptEarly(() => contentsOf(node));
    // If that failed, the next try can wait for as many nodes again.
    node.depth = 0;
  }
  node.pendingSince = clock.bytes;
}
