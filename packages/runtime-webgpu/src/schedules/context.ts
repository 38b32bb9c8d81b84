import type { DType } from "@rlx/ir";
import type { Kernel, PlanBuffer } from "@rlx/runtime";
import type { Target } from "../target.ts";
import type { Dispatch } from "../wgsl/shader.ts";

/** Dispatches that give the same bits, of which the fastest is to run. The first is the default. */
export interface Choice {
  /** Work with the same key has the same winner. */
  readonly key: string;
  readonly variants: readonly Dispatch[];
}

export type Step = Dispatch | Choice;

export const variantsOf = (step: Step): readonly Dispatch[] => ("variants" in step ? step.variants : [step]);

/** What a schedule may ask of the plan around it. */
export interface Context {
  readonly target: Target;
  readonly buffers: readonly PlanBuffer[];
  temporary(dtype: DType, dims: readonly number[]): number;
  /** Schedules a kernel that another was rewritten into. */
  schedule(kernel: Kernel): Step[];
}
