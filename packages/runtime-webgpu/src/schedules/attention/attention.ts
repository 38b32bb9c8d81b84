import type { Kernel } from "@rlx/runtime";
import type { Context, Step } from "../context.ts";
import { decodingAttention } from "./decoding.ts";
import { asAttention } from "./scores.ts";
import { tiledAttention } from "./tiled.ts";

const FEWEST_TILED_QUERIES = 8;

/** Neither form ever holds the whole matrix of scores. */
export function scheduleAttention(kernel: Kernel, context: Context): Step[] {
  const attention = asAttention(kernel);
  if (attention.sizes.queries < FEWEST_TILED_QUERIES) return decodingAttention(attention, context);
  return [tiledAttention(attention, context)];
}
