import { elementCount } from "@rlx/ir";
import { accessesOf, type Family, type Kernel, LruCache, Plan, type PlanBuffer, withBuffers } from "@rlx/runtime";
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

/** A key for all that a schedule reads. JSON would lose a literal's NaN, sign of zero or 64 bits. */
function keyOf({ family, extents, outerRank, terms, stores }: Kernel): string {
  const exact = terms.map((term) =>
    term.kind === "literal" ? [term.dtype, Object.is(term.value, -0) ? "-0" : String(term.value)] : term,
  );
  return JSON.stringify([family, extents, outerRank, exact, stores]);
}

/** The layers of a model differ only in their buffers, so a kernel is scheduled with those numbered from 0. */
const scheduled = new LruCache<string, { context: Context; launches: Launch[] }>(256);

function renumbered(launch: Launch, ids: readonly number[]): Launch {
  const args = launch.args.map((arg) =>
    typeof arg === "object" && arg.kind === "pointer" ? { ...arg, buffer: ids[arg.buffer]! } : arg,
  );
  return { ...launch, args, kernel: withBuffers(launch.kernel, (id) => ids[id]!) };
}

function scheduleOf(
  like: Plan<number>,
  parts: Pick<Plan<number>, "buffers" | "arguments" | "results" | "reuses">,
  launches: Launch[],
) {
  return { plan: new Plan({ ...like, ...parts, kernels: launches.map(({ kernel }) => kernel) }), launches };
}

export function schedulePlan(plan: Plan<number>, target: Target, threads: number): Schedule {
  const buffers: PlanBuffer[] = [...plan.buffers];
  const args = [...plan.arguments];
  const derivations: Derivation[] = [];

  const launches = plan.kernels.flatMap((kernel) => {
    const ids = [...new Set(accessesOf(kernel).map(({ buffer }) => buffer))];
    const local = withBuffers(kernel, (id) => ids.indexOf(id));
    const operands = ids.map((id): Operand => {
      const { kind, dims } = buffers[id]!;
      const overwrites = ids.includes(plan.reuses.get(id)!);
      return { size: elementCount(dims), lasts: kind === "param" || kind === "constant", overwrites };
    });
    const key = `${target.name} ${threads} ${JSON.stringify(operands)} ${keyOf(local)}`;
    const { context, launches } = scheduled.obtain(key, () => {
      const context = new Context(target, threads, operands);
      return { context, launches: SCHEDULES[kernel.family](local, context) };
    });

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
    return launches.map((launch) => ({ ...renumbered(launch, ids), tiles: isIdle ? 0 : launch.tiles }));
  });
  return {
    ...scheduleOf(plan, { ...plan, buffers, arguments: args }, launches),
    derivations,
    isInternal: false,
  };
}
