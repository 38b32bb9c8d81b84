import type { Kernel } from "@rlx/runtime";
import { RESERVED_SCRATCH_BYTES } from "../vector/builder.ts";
import type { Program } from "../vector/program.ts";
import type { Target } from "../vector/target.ts";
import { type Argument, Arguments } from "./blueprint.ts";
import { KernelBuilder } from "./kernel-builder.ts";

/** One kernel's code, its arguments, and how its work divides. */
export interface Launch {
  readonly kernel: Kernel;
  /** Equal for launches that can share code. */
  readonly key: string;
  program(): Program;
  readonly args: readonly Argument[];
  readonly tiles: number;
  /** A rough count on one core. */
  readonly cycles: number;
  /** For each thread. */
  readonly scratchBytes: number;
}

export interface LaunchSpec<Variant> extends Pick<Launch, "kernel" | "tiles" | "cycles"> {
  readonly vectorAxis: number;
  readonly scratchBytes?: number;
  /** All that `emit` may depend on besides the blueprint. It is part of the key, so sizes go in `args`. */
  variant(args: Arguments): Variant;
}

/** Makes the launch function of a schedule. */
export function schedule<Variant>(name: string, emit: (k: KernelBuilder, variant: Variant) => void) {
  return (target: Target, spec: LaunchSpec<Variant>): Launch => {
    const { kernel, vectorAxis, tiles, cycles, scratchBytes = 0 } = spec;
    const args = new Arguments();
    const blueprint = args.extract(kernel, vectorAxis);
    const variant = spec.variant(args);
    return {
      kernel,
      key: JSON.stringify([name, vectorAxis, variant, blueprint]),
      program() {
        const k = new KernelBuilder(target, blueprint, vectorAxis);
        emit(k, variant);
        return k.finish();
      },
      args: args.values,
      tiles,
      cycles,
      scratchBytes: RESERVED_SCRATCH_BYTES + scratchBytes,
    };
  };
}
