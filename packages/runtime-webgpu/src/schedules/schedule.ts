import { DeviceError, type DType, formatShape } from "@rlx/ir";
import { bufferBytes, type Family, type Kernel, type Plan, type PlanBuffer } from "@rlx/runtime";
import type { Target } from "../target.ts";
import { scheduleAttention } from "./attention/attention.ts";
import { countOver, outerAxes } from "./axes.ts";
import { withinBindingLimit } from "./binding-limit.ts";
import type { Context, Step } from "./context.ts";
import { scheduleContraction } from "./contraction.ts";
import { scheduleCumulative } from "./cumulative.ts";
import { FaultTable } from "./faults.ts";
import { scheduleMap } from "./map.ts";
import { scheduleRow } from "./row.ts";
import { scheduleScatter } from "./scatter.ts";
import { scheduleSort } from "./sort.ts";

const SCHEDULES: Record<Family, (kernel: Kernel, context: Context) => Step[]> = {
  map: scheduleMap,
  row: scheduleRow,
  contraction: scheduleContraction,
  attention: scheduleAttention,
  cumulative: scheduleCumulative,
  scatter: scheduleScatter,
  sort: scheduleSort,
};

/** A plan as a GPU runs it. */
export interface Schedule {
  readonly plan: Plan<number>;
  /** The plan's, then the temporaries that schedules added. */
  readonly buffers: readonly PlanBuffer[];
  readonly steps: readonly Step[];
  readonly faults: FaultTable;
}

/** Throws unless the device can hold such a tensor. */
export function requireFits(dtype: DType, dims: readonly number[], target: Target): void {
  const bytes = bufferBytes({ kind: "temporary", dtype, dims });
  if (bytes <= target.bufferBytes) return;
  const limit = `one buffer of this device may hold ${target.bufferBytes}`;
  throw new DeviceError(`webgpu: ${formatShape({ dtype, dims })} takes ${bytes} bytes, and ${limit}`);
}

export function schedulePlan(plan: Plan<number>, target: Target): Schedule {
  const buffers = [...plan.buffers];
  const context: Context = {
    target,
    buffers,
    temporary: (dtype, dims) => buffers.push({ kind: "temporary", dtype, dims }) - 1,
    schedule: (kernel) =>
      withinBindingLimit(kernel, context)
        .filter((part) => countOver(part, outerAxes(part)) > 0)
        .flatMap((part) => SCHEDULES[part.family](part, context)),
  };
  const faults = new FaultTable(plan.kernels);
  const steps = faults.kernels.flatMap((kernel) => context.schedule(kernel));
  for (const { dtype, dims } of buffers) requireFits(dtype, dims, target);
  return { plan, buffers, steps, faults };
}
