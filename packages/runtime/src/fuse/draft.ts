import { type Dim, type DType, type Node, opName, type ScatterReduction } from "@rlx/ir";
import type { Access, Affine, Family, Kernel, Store, Term, TermMeaning } from "../plan/kernel.ts";
import { type Axis, type Coordinate, leavesOf, stepsOf } from "./coordinates.ts";

/** An axis of a tensor whose coordinate is data. */
export interface DraftLookup {
  readonly axis: Axis;
  readonly index: Slot;
}

/** A place in a buffer, in terms of axes that may still be split. */
export interface DraftAccess {
  readonly buffer: number;
  readonly at: Coordinate;
  readonly lookups: readonly DraftLookup[];
}

export type DraftMeaning =
  | Exclude<TermMeaning<Dim>, { kind: "load" | "coordinate" }>
  | { readonly kind: "load"; readonly access: DraftAccess }
  | { readonly kind: "coordinate"; readonly at: Coordinate };

export interface DraftTerm {
  readonly meaning: DraftMeaning;
  readonly dtype: DType;
  readonly operands: readonly Slot[];
}

/** An operand that is not known yet, because fusion meets a value's users before the value. */
export class Slot {
  content: DraftTerm | Slot | undefined;

  get term(): DraftTerm {
    let { content } = this;
    while (content instanceof Slot) content = content.content;
    return content!;
  }
}

interface DraftStore {
  readonly value: Slot;
  readonly access: DraftAccess;
  readonly reduction?: ScatterReduction;
}

/** A kernel that grows from its first store back toward its inputs. */
export class Draft {
  /** Drafts are made in reverse, so the one with the higher number runs first. */
  readonly number: number;
  family: Family;
  outer: readonly Axis[];
  inner: readonly Axis[];
  readonly stores: DraftStore[] = [];
  /** The user's node behind each node that it computes, last first. */
  readonly origins: Node[] = [];

  constructor(number: number, family: Family, outer: readonly Axis[], inner: readonly Axis[] = []) {
    this.number = number;
    this.family = family;
    this.outer = outer;
    this.inner = inner;
  }

  finish(): Kernel<Dim> {
    const outer = leavesOf(this.outer);
    const inner = leavesOf(this.inner);
    const axes = [...outer, ...inner];
    const affine = (at: Coordinate, steps = stepsOf(at)): Affine<Dim> => ({
      offset: at.offset,
      strides: axes.map((axis) => steps.get(axis) ?? 0),
    });
    const access = ({ buffer, at, lookups }: DraftAccess): Access<Dim> => {
      const steps = stepsOf(at);
      const strided = lookups.map(({ axis }) => ({ extent: axis.extent, stride: steps.get(axis) ?? 0 }));
      return { buffer, ...affine(at, steps), lookups: strided };
    };

    const terms: Term<Dim>[] = [];
    const places = new Map<DraftTerm, number>();
    // The recursion is as deep as one kernel, whose size is capped.
    const place = ({ term }: Slot): number => {
      const known = places.get(term);
      if (known !== undefined) return known;
      const { meaning, dtype } = term;
      const operands = term.operands.map(place);
      if (meaning.kind === "load") terms.push({ kind: "load", dtype, operands, access: access(meaning.access) });
      else if (meaning.kind === "coordinate")
        terms.push({ kind: "coordinate", dtype, operands, at: affine(meaning.at) });
      else terms.push({ ...meaning, dtype, operands });
      places.set(term, terms.length - 1);
      return terms.length - 1;
    };

    const reduces = this.family === "row" || this.family === "contraction";
    const stores = this.stores.map((store): Store<Dim> => {
      const target = access(store.access);
      return {
        value: place(store.value),
        access: target,
        indices: store.access.lookups.map(({ index }) => place(index)),
        reduction: store.reduction ?? "none",
        oncePerRow: reduces && target.strides.slice(outer.length).every((stride) => stride === 0),
      };
    });
    const fused = [...new Set(this.origins.toReversed())].map(({ op }) => opName(op));
    const extents = axes.map(({ extent }) => extent);
    return { family: this.family, fused, extents, outerRank: outer.length, terms, stores };
  }
}
