import { byteSize, type DType, type Storage, storageClass } from "@rlx/ir";
import type { HostMemory } from "../engine.ts";
import type { CpuTensor } from "./tensor.ts";

/** Memory that kernels may address until it is released. */
export interface Lease {
  readonly address: number;
  release(): void;
}

export interface ResultLease extends Lease {
  /** What the kernels wrote. */
  collect(): Storage;
}

/** How kernels reach the tensors that are too large to copy through a run's frame. */
export interface Placement {
  lend(tensor: CpuTensor): Lease;
  reserve(dtype: DType, count: number): ResultLease;
  /** Drops whatever is only kept for speed. */
  trim(): void;
}

/** Native kernels work on the arrays themselves. */
export function inPlace(host: HostMemory): Placement {
  const release = () => {};
  return {
    // The lease refers to the array, so that it outlives the run.
    lend: ({ storage }) => ({ address: host.addressOf(storage), release, storage }),
    reserve(dtype, count) {
      const storage = new (storageClass(dtype))(host.allocate(count * byteSize(dtype)));
      return { address: host.addressOf(storage), release, collect: () => storage };
    },
    trim() {},
  };
}
