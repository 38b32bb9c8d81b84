import { isSigned } from "@rlx/ir";
import { gatherElements, loadElements } from "../elements/memory.ts";
import { applyElementwise, constantElements } from "../elements/operations.ts";
import type { Vector } from "../vector/builder.ts";
import type { Word } from "../vector/program.ts";
import type { Site, Step, Write } from "./blueprint.ts";
import { Cursor } from "./cursor.ts";
import { reportFault } from "./fault-record.ts";
import type { KernelBuilder } from "./kernel-builder.ts";

/** A vector's worth of a kernel's points. It evaluates the kernel's steps there, each at most once. */
export class Point {
  cursor: Cursor;
  private readonly k: KernelBuilder;
  private readonly values: (Vector | undefined)[];
  /** The sites whose lookups the cursor already includes. */
  private readonly lookedUp: Set<number>;

  private constructor(cursor: Cursor, values: (Vector | undefined)[], lookedUp: Iterable<number>) {
    this.k = cursor.k;
    this.cursor = cursor;
    this.values = values;
    this.lookedUp = new Set(lookedUp);
  }

  static origin(k: KernelBuilder): Point {
    return new Point(Cursor.origin(k), [], []);
  }

  moved(axis: number, steps: Word, count?: Word): Point {
    return this.movedTo(this.cursor.moved(axis, steps, count), [axis]);
  }

  /** Keeps the values that moving along these axes does not change. */
  movedTo(cursor: Cursor, axes: readonly number[]): Point {
    const kept = this.values.map((value, step) => (this.k.varies(step, axes) ? undefined : value));
    return new Point(cursor, kept, this.lookedUp);
  }

  /** Takes over the values of a point that differs from this one only along these axes. */
  share(other: Point, axes: readonly number[]): void {
    for (const [step, value] of other.values.entries()) if (!this.k.varies(step, axes)) this.values[step] ??= value;
  }

  /** Supplies a value that the schedule has worked out. */
  define(step: number, value: Vector): void {
    this.values[step] = value;
  }

  value(step: number): Vector {
    this.values[step] ??= this.evaluate(this.k.blueprint.steps[step]!);
    return this.values[step];
  }

  /** Evaluates, ahead of the loops over `axes`, all that `steps` need and those loops do not change. */
  hoist(steps: readonly number[], axes: readonly number[]): void {
    const { k } = this;
    const seen = new Set<number>();
    const ready: boolean[] = [];
    for (const [id, { kind, operands }] of k.blueprint.steps.entries()) {
      const computable = kind !== "reduce" && kind !== "core" && operands.every((operand) => ready[operand]);
      ready.push(!k.varies(id, axes) && (computable || this.values[id] !== undefined));
    }
    const isReady = (id: number): boolean => ready[id]!;
    const visit = (id: number): void => {
      if (seen.has(id) || this.values[id]) return;
      seen.add(id);
      const step = k.blueprint.steps[id]!;
      if (step.kind === "reduce" || step.kind === "core") return;
      if (isReady(id)) this.value(id);
      else if (step.kind === "load" && step.operands.every(isReady) && this.hasUniformLookups(step.site)) {
        this.lookUp(step.site);
      } else step.operands.forEach(visit);
    };
    steps.forEach(visit);
  }

  /** Everything is read before anything is stored, since a result may lie where an operand does. */
  write(writes: readonly Write[]): void {
    for (const { value } of writes) this.value(value);
    for (const { site, value } of writes)
      this.cursor.store(site, this.k.blueprint.steps[value]!.dtype, this.value(value));
  }

  /** Whether every lane of a site has the same indices, so that its lanes are still evenly spaced. */
  hasUniformLookups(site: number): boolean {
    return !this.k.blueprint.sites[site]!.lookups.some(({ index }) => this.k.varies(index, [this.k.vectorAxis]));
  }

  /** Moves a site by its lookups, which must be uniform. */
  lookUp(site: number): void {
    const { k } = this;
    const { lookups, bytes } = k.blueprint.sites[site]!;
    if (lookups.length === 0 || this.lookedUp.has(site)) return;
    const elements = k.firstLane(this.lookupOffsets(lookups));
    this.cursor = this.cursor.displaced(site, k.times(elements, bytes));
    this.lookedUp.add(site);
  }

  /** The element that each lane of a site means, counted from the cursor. Lanes past the end repeat the last. */
  laneOffsets(site: number): Vector {
    const { k } = this;
    const { lookups, strides } = k.blueprint.sites[site]!;
    const offsets = this.lookupOffsets(lookups);
    if (strides[k.vectorAxis] === 0) return offsets;
    const { count } = this.cursor;
    const lanes = count === undefined ? k.laneNumbers() : k.op("min", k.laneNumbers(), k.splat(k.minus(count, 1)));
    return k.add(offsets, this.scaled(lanes, strides[k.vectorAxis]!));
  }

  /** Clamping keeps every access inside its buffer, whatever the data. A `bounded` step reports the fault. */
  private lookupOffsets(lookups: Site["lookups"]): Vector {
    const { k } = this;
    const offsets = lookups.map(({ index, extent, stride }) => {
      const last = k.splat(k.minus(k.read(extent), 1));
      return this.scaled(k.op("max", k.op("min", this.value(index), last), 0), stride);
    });
    return offsets.reduce((sum, offset) => k.add(sum, offset));
  }

  private scaled(vector: Vector, stride: Site["strides"][number]): Vector {
    return stride === 1 ? vector : this.k.mul(vector, this.k.splat(this.k.read(stride)));
  }

  private evaluate(step: Step): Vector {
    const { k } = this;
    switch (step.kind) {
      case "literal":
        return loadElements(k, step.dtype, k.slotAddress(step.value), { stride: 0 });
      case "baked":
        return constantElements(k, step.dtype, step.value);
      case "load": {
        const { site, dtype } = step;
        if (!this.hasUniformLookups(site)) {
          return gatherElements(k, dtype, this.cursor.addresses[site]!, this.laneOffsets(site));
        }
        this.lookUp(site);
        return this.cursor.load(site, dtype);
      }
      case "coordinate": {
        const first = k.splat(k.pointer(this.cursor.addresses[step.site]!));
        const stride = k.blueprint.sites[step.site]!.strides[k.vectorAxis] ?? 0;
        return stride === 0 ? first : k.add(first, this.scaled(k.laneNumbers(), stride));
      }
      case "apply": {
        const operands = step.operands.map((id) => {
          const operand = k.blueprint.steps[id]!;
          const literal = operand.kind === "baked" ? operand.value : undefined;
          return { dtype: operand.dtype, vector: this.value(id), literal };
        });
        const divisor = operands[1]?.vector;
        if (step.fault) reportFault(k, step.fault, k.compare("eq", divisor!, 0), divisor!, this.cursor.count);
        return applyElementwise(k, step.op, operands);
      }
      case "bounded":
        return this.bounded(step);
      default:
        throw new Error(`the schedule did not define a ${step.kind} step`);
    }
  }

  private bounded({ operands: [operand], low, high, fault }: Extract<Step, { kind: "bounded" }>): Vector {
    const { k } = this;
    const value = this.value(operand!);
    const limit = (word: Word) => k.convert(k.splat(word), value.type);
    // A huge unsigned value looks negative to a signed comparison.
    const lowest = isSigned(k.blueprint.steps[operand!]!.dtype) ? k.read(low) : k.word("max", k.read(low), 0);
    const outside = k.op("or", k.compare("lt", value, limit(lowest)), k.compare("lt", limit(k.read(high)), value));
    reportFault(k, fault, outside, value, this.cursor.count);
    return k.convert(value, "i32");
  }
}
