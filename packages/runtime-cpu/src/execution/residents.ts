import { byteSize, type DType, OutOfMemoryError } from "@rlx/ir";
import type { Engine, Region } from "../engine.ts";
import type { Arrays } from "./arrays.ts";
import { copyInto, viewOf } from "./memory.ts";
import type { Lease, Placement, ResultLease } from "./placement.ts";
import { CpuTensor } from "./tensor.ts";

const FIRST_BUDGET = 96 * 2 ** 20;
const LARGEST_BUDGET = 3 * 2 ** 30;

/** What is known of a tensor that has been lent. It never refers to the tensor, which would keep that alive. */
interface Visitor {
  region: Region | undefined;
  leases: number;
  visits: number;
  evicted: boolean;
}

/**
 * Wasm kernels only reach their own memory, so tensors are copied there. One that comes a second time stays, within
 * a budget. Nothing tells a synchronous loop that a tensor has died, so the budget is what bounds the dead ones. It
 * grows when an evicted tensor comes back, since that shows that live data did not fit.
 */
export class Residents implements Placement {
  private readonly engine: Engine;
  private readonly arrays: Arrays;
  private readonly visitors = new WeakMap<CpuTensor, Visitor>();
  /** Those that have a region, least recently used first. */
  private readonly present = new Set<Visitor>();
  private readonly departures = new FinalizationRegistry<Visitor>((visitor) => this.evict(visitor));
  private bytes = 0;
  private budget = FIRST_BUDGET;

  constructor(engine: Engine, arrays: Arrays) {
    this.engine = engine;
    this.arrays = arrays;
  }

  lend(tensor: CpuTensor): Lease {
    const visitor = this.visitors.get(tensor) ?? { region: undefined, leases: 0, visits: 0, evicted: false };
    this.visitors.set(tensor, visitor);
    if (!visitor.region) this.admit(visitor, tensor);
    if (++visitor.visits === 2) this.departures.register(tensor, visitor, visitor);
    visitor.leases++;
    this.present.delete(visitor);
    this.present.add(visitor);
    const release = () => {
      visitor.leases--;
      if (visitor.visits === 1) this.evict(visitor);
    };
    return { address: visitor.region!.address, release };
  }

  reserve(dtype: DType, count: number): ResultLease {
    const region = this.allocate(count * byteSize(dtype));
    const collect = (shape: readonly number[]) =>
      new CpuTensor(dtype, shape, this.arrays.copy(dtype, viewOf(region, dtype, count)));
    return { address: region.address, release: region.release, collect };
  }

  /** The result stays where it is, so state that is donated at every step is never copied in again. */
  takeOver(donated: CpuTensor): ResultLease {
    const { address, release } = this.lend(donated);
    const visitor = this.visitors.get(donated)!;
    const collect = (shape: readonly number[]): CpuTensor => {
      const { dtype, storage } = donated;
      copyInto(storage, viewOf(visitor.region!, dtype, storage.length));
      const result = new CpuTensor(dtype, shape, storage);
      this.visitors.delete(donated);
      this.visitors.set(result, visitor);
      this.departures.unregister(visitor);
      this.departures.register(result, visitor, visitor);
      visitor.visits = Math.max(visitor.visits, 2);
      return result;
    };
    return { address, release, collect };
  }

  trim(): void {
    this.budget = FIRST_BUDGET;
    this.shrinkTo(0);
  }

  private admit(visitor: Visitor, { storage, dtype }: CpuTensor): void {
    if (visitor.evicted) this.budget = Math.min(this.budget + storage.byteLength, LARGEST_BUDGET);
    this.shrinkTo(this.budget - storage.byteLength);
    visitor.region = this.allocate(storage.byteLength);
    this.bytes += storage.byteLength;
    copyInto(viewOf(visitor.region, dtype, storage.length), storage);
  }

  private allocate(bytes: number): Region {
    try {
      return this.engine.allocate(bytes);
    } catch (error) {
      if (!(error instanceof OutOfMemoryError)) throw error;
      this.shrinkTo(0);
      return this.engine.allocate(bytes);
    }
  }

  private shrinkTo(bytes: number): void {
    for (const visitor of this.present) {
      if (this.bytes <= bytes) return;
      this.evict(visitor);
    }
  }

  private evict(visitor: Visitor): void {
    if (!visitor.region || visitor.leases > 0) return;
    this.bytes -= visitor.region.bytes;
    visitor.region.release();
    visitor.region = undefined;
    visitor.evicted = visitor.visits > 1;
    this.present.delete(visitor);
  }
}
