import type { DType } from "@rlx/ir";
import { loadElements, storeElements } from "../elements/memory.ts";
import { at } from "../vector/assembler.ts";
import type { Layout, Vector } from "../vector/builder.ts";
import type { Address, Word } from "../vector/program.ts";
import type { KernelBuilder } from "./kernel-builder.ts";

/** Where every site of a kernel is, at one point of its loops. Addresses that nothing uses cost nothing. */
export class Cursor {
  readonly k: KernelBuilder;
  readonly addresses: readonly Address[];
  /** How many lanes are inside the tensor, when that may not be all of them. */
  readonly count: Word | undefined;

  private constructor(k: KernelBuilder, addresses: readonly Address[], count?: Word) {
    this.k = k;
    this.addresses = addresses;
    this.count = count;
  }

  static origin(k: KernelBuilder): Cursor {
    const starts = k.blueprint.sites.map(({ start }) => at(k.inRegister(k.read(start))));
    return new Cursor(k, starts);
  }

  moved(axis: number, steps: Word, count: Word | undefined = this.count): Cursor {
    const { k } = this;
    const scaled = new Map<number, Word>();
    const addresses = k.blueprint.sites.map(({ strides, bytes }, site) => {
      const [address, stride] = [this.addresses[site]!, strides[axis]!];
      if (stride === 0) return address;
      if (!scaled.has(bytes)) scaled.set(bytes, k.times(steps, bytes));
      const distance = k.times(scaled.get(bytes)!, k.read(stride));
      if (typeof distance === "number") return at(address, distance);
      // Dense sites share one index register, which spares an addition each in the hottest loops.
      if (axis === k.vectorAxis && !address.index) return at(address, distance);
      return { ...address, base: k.pointer(address.base, distance) };
    });
    return new Cursor(k, addresses, count);
  }

  /** Moves to the `index`-th point of some axes, in row-major order. */
  movedOver(axes: readonly number[], index: Word): Cursor {
    const counts = axes.map((axis) => this.k.blueprint.extents[axis]!);
    return this.k.unravel(index, counts).reduce<Cursor>((cursor, steps, i) => cursor.moved(axes[i]!, steps), this);
  }

  /** Moves one site alone. */
  displaced(site: number, bytes: Word): Cursor {
    const address = at(this.k.pointer(this.addresses[site]!, bytes));
    return new Cursor(this.k, this.addresses.with(site, address), this.count);
  }

  load(site: number, dtype: DType): Vector {
    const { k } = this;
    if (this.skipsEveryOther(site)) return k.loadEven(dtype === "f32" ? "f32" : "i32", this.addresses[site]!);
    if (!this.isReversed(site)) return loadElements(k, dtype, this.addresses[site]!, this.layout(site));
    let vector = loadElements(k, dtype, at(this.addresses[site]!, (1 - k.lanes) * k.blueprint.sites[site]!.bytes));
    for (let distance = 1; distance < k.lanes; distance *= 2) vector = k.exchange(vector, distance);
    return vector;
  }

  store(site: number, dtype: DType, vector: Vector): void {
    storeElements(this.k, dtype, this.addresses[site]!, vector, this.layout(site));
  }

  private skipsEveryOther(site: number): boolean {
    const { strides, bytes } = this.k.blueprint.sites[site]!;
    return strides[this.k.vectorAxis] === 2 && bytes === 4 && this.count === undefined;
  }

  private isReversed(site: number): boolean {
    return this.k.blueprint.sites[site]!.strides[this.k.vectorAxis] === -1 && this.count === undefined;
  }

  private layout(site: number): Layout {
    const { k, count } = this;
    const dense = k.blueprint.sites[site]!.strides[k.vectorAxis] === 1;
    return dense ? { count } : { count, stride: k.strideBytes(site, k.vectorAxis) };
  }
}
