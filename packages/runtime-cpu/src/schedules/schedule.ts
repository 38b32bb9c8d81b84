import { elementCount } from "@rlx/ir";
import { buffersOf, type Family, type Kernel, Plan, type PlanBuffer, withBuffers } from "@rlx/runtime";
import type { Target } from "../vector/target.ts";
import { scheduleAttention } from "./attention/attention.ts";
import { Context, type Operand } from "./context.ts";
import { scheduleContraction } from "./contraction/contraction.ts";
import { scheduleCumulative } from "./cumulative.ts";
import type { Launch } from "./launch.ts";
import { scheduleMap } from "./map.ts";
import { scheduleRow } from "./row.ts";
import { scheduleScatter } from "./scatter.ts";
import { scheduleSort } from "./sort.ts";

const SCHEDULES: Record<Family, (kernel: Kernel, context: Context) => Launch[]> = {
  map: scheduleMap,
  row: scheduleRow,
  contraction: scheduleContraction,
  attention: scheduleAttention,
  cumulative: scheduleCumulative,
  scatter: scheduleScatter,
  sort: scheduleSort,
};

/** A plan as a CPU runs it: a launch for each of its kernels. */
export interface Schedule {
  readonly plan: Plan<number>;
  readonly launches: readonly Launch[];
  /** How to make the last of the plan's arguments from earlier ones. */
  readonly derivations: readonly Derivation[];
  /** Whether only kernels ever see its results. */
  readonly isInternal: boolean;
}

export interface Derivation {
  /** A place among the arguments. */
  readonly source: number;
  readonly layout: string;
  schedule(): Schedule;
}

function renumbered(launch: Launch, ids: readonly number[], { fused }: Kernel): Launch {
  const args = launch.args.map((arg) =>
    typeof arg === "object" && arg.kind === "pointer" ? { ...arg, buffer: ids[arg.buffer]! } : arg,
  );
  return { ...launch, args, kernel: { ...withBuffers(launch.kernel, (id) => ids[id]!), fused } };
}

function scheduleOf(
  like: Plan<number>,
  parts: Pick<Plan<number>, "buffers" | "arguments" | "results" | "reuses">,
  launches: Launch[],
) {
  return {
    plan: new Plan({ ...like, ...parts, patterns: undefined, kernels: launches.map(({ kernel }) => kernel) }),
    launches,
  };
}

export function schedulePlan(plan: Plan<number>, target: Target, threads: number): Schedule {
  const buffers: PlanBuffer[] = [...plan.buffers];
  const args = [...plan.arguments];
  const derivations: Derivation[] = [];

  // A kernel is scheduled with its buffers numbered from 0, which lets the layers of a model share the work.
  const scheduled = new Map<string, { context: Context; launches: Launch[] }>();
  const launches = plan.kernels.flatMap((kernel, place) => {
    const ids = buffersOf(kernel);
    const operands = ids.map((id): Operand => {
      const { kind, dims } = buffers[id]!;
      const overwrites = ids.includes(plan.reuses.get(id)!);
      return { size: elementCount(dims), lasts: kind === "param" || kind === "constant", overwrites };
    });
    const key = `${plan.patterns[place]} ${operands.map(({ size, lasts, overwrites }) => [size, +lasts, +overwrites])}`;
    if (!scheduled.has(key)) {
      const context = new Context(target, threads, operands);
      const local = withBuffers(kernel, (id) => ids.indexOf(id));
      scheduled.set(key, { context, launches: SCHEDULES[kernel.family](local, context) });
    }
    const { context, launches } = scheduled.get(key)!;

    for (const { dtype, size, derived } of context.added) {
      ids.push(buffers.length);
      buffers.push({
        dtype,
        dims: [size],
        ...(derived ? { kind: "param", name: derived.layout } : { kind: "temporary" }),
      });
      if (!derived) continue;
      const source = ids[derived.source]!;
      const own: PlanBuffer[] = [buffers[source]!, { kind: "result", dtype, dims: [size] }];
      const parts = { buffers: own, arguments: [0], results: [1], reuses: new Map() };
      args.push(buffers.length - 1);
      derivations.push({
        source: plan.arguments.indexOf(source),
        layout: derived.layout,
        schedule: () => ({ ...scheduleOf(plan, parts, [derived.fill()]), derivations: [], isInternal: true }),
      });
    }
    // A copy onto itself does nothing, but stays in the list, since faults are traced through it.
    const isIdle = kernel.terms.length === 1 && kernel.stores.length === 1 && operands.at(-1)!.overwrites;
    return launches.map((launch) => ({ ...renumbered(launch, ids, kernel), tiles: isIdle ? 0 : launch.tiles }));
  });
  return {
    ...scheduleOf(plan, { ...plan, buffers, arguments: args }, launches),
    derivations,
    isInternal: false,
  };
}
