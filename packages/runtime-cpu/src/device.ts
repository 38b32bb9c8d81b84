import { DeviceError, DTYPES, type Storage, type StoredTensor } from "@rlx/ir";
import type { Capabilities, Device, DeviceInfo, DeviceTensor, Executable, Ownership, Plan } from "@rlx/runtime";
import { CpuExecutable } from "./execution/executable.ts";
import type { Machine } from "./execution/machine.ts";
import { CpuTensor } from "./execution/tensor.ts";
import { schedulePlan } from "./schedules/schedule.ts";
import type { TargetName } from "./vector/target.ts";

export interface CpuInfo extends DeviceInfo {
  readonly target: TargetName;
  readonly threads: number;
  /** Why each faster target, or more threads, is off. */
  readonly notes: readonly string[];
}

const CAPABILITIES: Capabilities = {
  dtypes: DTYPES,
  composites: ["attention"],
  // Kernels index with 32-bit lanes.
  limits: { tensorElements: 2 ** 31 - 1 },
};

/** Runs plans as generated vector code. `cpu()` makes one. */
export class CpuDevice implements Device {
  readonly info: CpuInfo;
  readonly capabilities: Capabilities = CAPABILITIES;
  private readonly machine: Machine;

  constructor(machine: Machine, threads: number, notes: readonly string[]) {
    this.info = { name: "cpu", target: machine.engine.target.name, threads, notes };
    this.machine = machine;
  }

  /** How many kernels this process has generated for the target. Sizes are arguments, so new sizes add few. */
  get kernelsCompiled(): number {
    return this.machine.codes.compiled;
  }

  upload({ dtype, shape, storage }: StoredTensor, ownership: Ownership): DeviceTensor {
    const tensor = new CpuTensor(dtype, shape, storage);
    tensor.borrowed = ownership === "caller";
    return tensor;
  }

  async read(tensor: DeviceTensor, ownership: Ownership): Promise<Storage> {
    return this.readSync(tensor, ownership);
  }

  readSync(tensor: DeviceTensor, ownership: Ownership): Storage {
    if (!(tensor instanceof CpuTensor)) throw new DeviceError("cpu: cannot read a tensor of another device");
    if (tensor.fault) throw tensor.fault;
    return ownership === "caller" ? this.machine.arrays.copy(tensor.dtype, tensor.storage) : tensor.storage;
  }

  prepare(plan: Plan<number>): Executable {
    const { machine, info } = this;
    return new CpuExecutable(machine, info.threads, schedulePlan(plan, machine.engine.target, info.threads));
  }

  /** Frees the memory that is kept between runs. Tensors stay readable. */
  close(): void {
    this.machine.trim();
  }
}
