import { at } from "../vector/assembler.ts";
import { Builder, RESERVED_SCRATCH_BYTES } from "../vector/builder.ts";
import type { Address, Word } from "../vector/program.ts";
import type { Target } from "../vector/target.ts";
import { type Blueprint, type Site, type Size, SLOT_BYTES, type Slot } from "./blueprint.ts";

/** Builds the code for one blueprint. */
export class KernelBuilder extends Builder {
  readonly blueprint: Blueprint;
  /** The axis that the lanes of a vector run along. */
  readonly vectorAxis: number;
  /** The scratch memory that belongs to the schedule. */
  readonly workspace: Address = at(this.scratch, RESERVED_SCRATCH_BYTES);
  /** For each step, the axes along which its value changes. */
  private readonly dependence: Set<number>[] = [];

  constructor(target: Target, blueprint: Blueprint, vectorAxis: number) {
    super(target);
    this.blueprint = blueprint;
    this.vectorAxis = vectorAxis;
    for (const step of blueprint.steps) {
      const axes = new Set(step.operands.flatMap((operand) => [...this.dependence[operand]!]));
      if ("site" in step) {
        for (const [axis, stride] of blueprint.sites[step.site]!.strides.entries()) if (stride !== 0) axes.add(axis);
      } else if (step.kind === "reduce" || step.kind === "core") {
        axes.clear();
        for (const axis of this.outerAxes) axes.add(axis);
      }
      this.dependence.push(axes);
    }
  }

  get outerAxes(): number[] {
    return [...this.blueprint.extents.keys()].slice(0, this.blueprint.outerRank);
  }

  get innerAxes(): number[] {
    return [...this.blueprint.extents.keys()].slice(this.blueprint.outerRank);
  }

  varies(step: number, axes: readonly number[]): boolean {
    return axes.some((axis) => this.dependence[step]!.has(axis));
  }

  slotAddress({ slot }: Slot): Address {
    return at(this.parameters[0], slot * SLOT_BYTES);
  }

  read(size: Size): Word {
    return typeof size === "number" ? size : this.loadWord(this.slotAddress(size));
  }

  extent(axis: number): Word {
    return this.read(this.blueprint.extents[axis]!);
  }

  /** The bytes from one element of a site to the next along an axis. */
  strideBytes(site: number, axis: number): Word {
    const { strides, bytes } = this.blueprint.sites[site] as Site;
    return this.times(this.read(strides[axis] ?? 0), bytes);
  }

  /** The site of each operand of the family's own term. They are all loads. */
  get coreSites(): number[] {
    const { steps } = this.blueprint;
    const { operands } = steps.find(({ kind }) => kind === "core")!;
    return operands.map((operand) => (steps[operand] as { site: number }).site);
  }

  /** The coordinates of the `index`-th point of some axes, in row-major order. */
  unravel(index: Word, counts: readonly Size[]): Word[] {
    const coordinates: Word[] = [];
    let rest = index;
    for (const count of counts.slice(1).reverse()) {
      const [quotient, remainder] = this.divide(rest, this.read(count));
      coordinates.unshift(remainder);
      rest = quotient;
    }
    return counts.length === 0 ? [] : [rest, ...coordinates];
  }
}
