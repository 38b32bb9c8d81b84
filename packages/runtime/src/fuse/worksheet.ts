import type { Family } from "../plan/kernel.ts";
import type { Lowered } from "../simplify/lowered.ts";
import { type Axis, coordinateKey } from "./coordinates.ts";
import { Draft, type DraftLookup, Slot } from "./draft.ts";
import { flatten, type Position } from "./position.ts";

/** A kernel's need for a value. */
export interface Demand {
  readonly kernel: Draft;
  readonly position: Position;
  readonly slot: Slot;
  /** Present when only a load will do. The position may then run along these axes as well as the kernel's. */
  readonly lookups?: readonly DraftLookup[] | undefined;
}

/** The state of fusion: the kernels so far, and what they still need. */
export class Worksheet {
  readonly drafts: Draft[] = [];
  private readonly demands = new Map<Lowered, Demand[]>();

  /** Starts a kernel that runs before all those that exist. */
  start(family: Family, outer: readonly Axis[], inner?: readonly Axis[]): Draft {
    const draft = new Draft(this.drafts.length, family, outer, inner);
    this.drafts.push(draft);
    return draft;
  }

  add(value: Lowered, demand: Demand): Slot {
    const list = this.demands.get(value);
    if (list) list.push(demand);
    else this.demands.set(value, [demand]);
    return demand.slot;
  }

  /** Asks for a value that the kernel may compute by itself. */
  need(value: Lowered, kernel: Draft, position: Position): Slot {
    return this.add(value, { kernel, position, slot: new Slot() });
  }

  /** Asks for a value as a strided view of memory. */
  needInMemory(value: Lowered, kernel: Draft, position: Position): Slot {
    return this.add(value, { kernel, position, slot: new Slot(), lookups: [] });
  }

  /** Asks for a value at the place where a kernel already wants another of the same shape, if one does. */
  needBeside(value: Lowered, other: Lowered): void {
    const demand = this.demands.get(other)?.findLast(({ lookups }) => !lookups);
    if (demand) this.need(value, demand.kernel, demand.position);
  }

  /** Removes the demands for a value and returns them, with those that are the same joined into one. */
  take(value: Lowered): Demand[] {
    const demands = this.demands.get(value) ?? [];
    this.demands.delete(value);
    if (demands.length < 2) return demands;
    const distinct = new Map<string, Demand>();
    for (const [i, demand] of demands.entries()) {
      const { kernel, position, lookups } = demand;
      const key = lookups ? String(i) : `${kernel.number} ${coordinateKey(flatten(position))}`;
      const twin = distinct.get(key);
      if (twin) demand.slot.content = twin.slot;
      else distinct.set(key, demand);
    }
    return [...distinct.values()];
  }
}
