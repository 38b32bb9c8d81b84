import { type Family, type Kernel, Plan, type PlanBuffer } from "@rlx/runtime";
import type { Target } from "../vector/target.ts";
import { scheduleAttention } from "./attention.ts";
import { scheduleContraction } from "./contraction/contraction.ts";
import { scheduleCumulative } from "./cumulative.ts";
import type { Context, Launch } from "./launch.ts";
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
}

export interface Derivation {
  /** A place among the arguments. */
  readonly source: number;
  readonly layout: string;
  schedule(): Schedule;
}

export function schedulePlan(source: Plan<number>, target: Target, threads: number): Schedule {
  const buffers = [...source.buffers];
  const args = [...source.arguments];
  const derivations: Derivation[] = [];
  const context: Context = {
    target,
    threads,
    buffers,
    addTemporary: (dtype, dims) => buffers.push({ kind: "temporary", dtype, dims }) - 1,
    addDerived(from, layout, dtype, size, fill) {
      const derived = buffers.push({ kind: "param", name: layout, dtype, dims: [size] }) - 1;
      args.push(derived);
      const schedule = (): Schedule => {
        const launch = fill(0, 1);
        const own: PlanBuffer[] = [buffers[from]!, { kind: "result", dtype, dims: [size] }];
        const plan = new Plan({ ...source, buffers: own, arguments: [0], results: [1], kernels: [launch.kernel] });
        return { plan, launches: [launch], derivations: [] };
      };
      derivations.push({ source: source.arguments.indexOf(from), layout, schedule });
      return derived;
    },
  };
  const launches = source.kernels.flatMap((kernel) => SCHEDULES[kernel.family](kernel, context));
  const kernels = launches.map(({ kernel }) => kernel);
  return { plan: new Plan({ ...source, buffers, arguments: args, kernels }), launches, derivations };
}
