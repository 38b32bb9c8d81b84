import type { Vector } from "../../vector/builder.ts";
import type { Word } from "../../vector/program.ts";
import type { Slot } from "../blueprint.ts";
import type { Cursor } from "../cursor.ts";
import type { KernelBuilder } from "../kernel-builder.ts";

/** What both forms of attention are told: which keys count, and how they are scored. */
export interface Scoring {
  readonly causal: boolean;
  readonly hasMask: boolean;
  readonly hasKeyLength: boolean;
  readonly emptyRowsAreNaN: boolean;
  readonly window: Slot | undefined;
  readonly scale: Slot;
}

export function attentionAxes(k: KernelBuilder): { query: number; key: number; depth: number; valueDepth: number } {
  const [query, key, depth, valueDepth] = k.innerAxes as [number, number, number, number];
  return { query, key, depth, valueDepth };
}

/** How many keys count. */
export function countKeys(batch: Cursor, { hasKeyLength }: Scoring): Word {
  const { k } = batch;
  const all = k.extent(attentionAxes(k).key);
  return hasKeyLength ? k.word("max", k.least(k.firstLane(batch.load(k.coreSites.at(-1)!, "i32")), all), 0) : all;
}

export function masked(score: Vector, cursor: Cursor): Vector {
  const { k } = cursor;
  const { dtype } = k.blueprint.steps[k.blueprint.steps.at(-1)!.operands[3]!]!;
  const mask = cursor.load(k.coreSites[3]!, dtype);
  return dtype === "bool" ? k.select(mask, score, -Infinity) : k.add(score, mask);
}

/** What to subtract from scores. While every score is -Infinity, so is their peak, and the difference would be NaN. */
export const shiftFor = (k: KernelBuilder, peak: Vector): Vector => k.select(k.compare("eq", peak, -Infinity), 0, peak);

/** What makes weights with this total sum to 1. */
export function normaliser(k: KernelBuilder, total: Vector, { emptyRowsAreNaN }: Scoring): Vector {
  return k.select(k.compare("eq", total, 0), emptyRowsAreNaN ? NaN : 0, k.div(1, total));
}
