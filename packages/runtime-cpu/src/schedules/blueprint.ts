import { byteSize, type DType, type ElementwiseOp, type Reduction, type Scalar } from "@rlx/ir";
import { type Access, type Affine, canFault, type Kernel, type Store, type Term } from "@rlx/runtime";

/** A place in a kernel's arguments. */
export interface Slot {
  readonly slot: number;
}

/** A number that is baked into the code, or one that is read at run time. */
export type Size = number | Slot;

/** What fills a slot. A fault's slot points to the record in which its term reports. */
export type Argument =
  | number
  | { readonly kind: "pointer"; readonly buffer: number; readonly byteOffset: number }
  | { readonly kind: "scalar"; readonly dtype: DType; readonly value: Scalar }
  | { readonly kind: "fault"; readonly term: number };

export const SLOT_BYTES = 8;

/** An access or a coordinate. Strides count elements of `bytes` bytes. */
export interface Site {
  readonly start: Slot;
  readonly bytes: number;
  readonly strides: readonly Size[];
  readonly lookups: readonly { readonly index: number; readonly extent: Slot; readonly stride: Size }[];
}

export type Step = { readonly dtype: DType; readonly operands: readonly number[] } & (
  | { readonly kind: "load" | "coordinate"; readonly site: number }
  | { readonly kind: "literal"; readonly value: Slot }
  /** A literal that makes better code when it is known: zero, a small bound, or the count of a shift. */
  | { readonly kind: "baked"; readonly value: number }
  | { readonly kind: "apply"; readonly op: ElementwiseOp; readonly fault: Slot | undefined }
  | { readonly kind: "bounded"; readonly low: Slot; readonly high: Slot; readonly fault: Slot }
  | { readonly kind: "reduce"; readonly reduction: Reduction }
  /** The family's own term, which its schedule computes. */
  | { readonly kind: "core" }
);

export interface Write extends Pick<Store, "value" | "reduction" | "oncePerRow"> {
  readonly site: number;
}

/** A kernel with its numbers taken out. Code is made from this alone, so it serves every size. */
export interface Blueprint {
  readonly extents: readonly Slot[];
  readonly outerRank: number;
  readonly sites: readonly Site[];
  readonly steps: readonly Step[];
  readonly writes: readonly Write[];
}

const WANTS_LITERAL: ReadonlySet<string> = new Set(["shiftLeft", "shiftRight", "maximum", "minimum"]);

/** The numbers of one launch. */
export class Arguments {
  readonly values: Argument[] = [];

  add(value: Argument): Slot {
    return { slot: this.values.push(value) - 1 };
  }

  addAll<Name extends string>(values: Readonly<Record<Name, Argument>>): Record<Name, Slot> {
    const slots = {} as Record<Name, Slot>;
    for (const name in values) slots[name] = this.add(values[name]);
    return slots;
  }

  /** Moves a kernel's numbers in here, and returns what is left. */
  extract(kernel: Kernel, vectorAxis: number): Blueprint {
    const sites: Site[] = [];
    // These few decide how lanes are loaded and what can be hoisted.
    const stride = (value: number, axis?: number): Size =>
      Math.abs(value) <= 1 || (value === 2 && axis === vectorAxis) ? value + 0 : this.add(value);
    const coordinate = ({ offset, strides }: Affine): number =>
      sites.push({ start: this.add(offset), bytes: 1, strides: strides.map(stride), lookups: [] }) - 1;
    const access = ({ buffer, offset, strides, lookups }: Access, dtype: DType, indices: readonly number[]): number => {
      const bytes = byteSize(dtype);
      const site: Site = {
        start: this.add({ kind: "pointer", buffer, byteOffset: offset * bytes }),
        bytes,
        strides: strides.map(stride),
        lookups: lookups.map((lookup, i) => ({
          index: indices[i]!,
          extent: this.add(lookup.extent),
          stride: stride(lookup.stride),
        })),
      };
      return sites.push(site) - 1;
    };
    const countsAndBounds = new Set(
      kernel.terms.flatMap((term) =>
        term.kind === "apply" && WANTS_LITERAL.has(term.op.kind) ? [term.operands[1]!] : [],
      ),
    );
    const isBaked = (value: number, id: number): boolean =>
      Object.is(value, 0) || (countsAndBounds.has(id) && Number.isInteger(value) && value > 0 && value < 64);
    const step = (term: Term, id: number): Step => {
      const { dtype, operands } = term;
      const fault = canFault(term) ? this.add({ kind: "fault", term: id }) : undefined;
      switch (term.kind) {
        case "load":
          return { kind: "load", dtype, operands, site: access(term.access, dtype, operands) };
        case "coordinate":
          return { kind: "coordinate", dtype, operands, site: coordinate(term.at) };
        case "literal":
          if (isBaked(Number(term.value), id)) {
            return { kind: "baked", dtype, operands, value: Number(term.value) };
          }
          return { kind: "literal", dtype, operands, value: this.add({ kind: "scalar", dtype, value: term.value }) };
        case "apply":
          return { kind: "apply", dtype, operands, op: term.op, fault };
        case "bounded":
          return {
            kind: "bounded",
            dtype,
            operands,
            low: this.add(term.low),
            high: this.add(term.high),
            fault: fault!,
          };
        case "reduce":
          return { kind: "reduce", dtype, operands, reduction: term.reduction };
        default:
          return { kind: "core", dtype, operands };
      }
    };
    const extents = kernel.extents.map((extent) => this.add(extent));
    const steps = kernel.terms.map(step);
    const writes = kernel.stores.map(({ value, reduction, oncePerRow, ...store }) => {
      const site = access(store.access, kernel.terms[value]!.dtype, store.indices);
      return { value, reduction, oncePerRow, site };
    });
    return { extents, outerRank: kernel.outerRank, sites, steps, writes };
  }
}
