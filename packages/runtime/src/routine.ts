import { DTypeError, type Graph, opName } from "@rlx/ir";
import type { Segment } from "./control/stages.ts";
import type { Tensors } from "./control/task.ts";
import type { Device, DeviceTensor, Executable } from "./device.ts";
import { fuse } from "./fuse/fuse.ts";
import { hoist } from "./hoist.ts";
import { bindPlan } from "./plan/bind.ts";
import type { Plan } from "./plan/plan.ts";
import { withReuses } from "./plan/reuse.ts";
import type { Lowered, LoweredGraph } from "./simplify/lowered.ts";
import { simplify } from "./simplify/simplify.ts";
import { sizeChecker } from "./size-checks.ts";

export type Sizes = ReadonlyMap<string, number>;

/** A compiled graph whose symbols are still open. */
export interface Routine {
  readonly plan: Plan;
  /** Whether it reads a value on its way, to choose a branch or to end a loop. */
  readonly needsWaiting: boolean;
  /** `donated` are the places of the arguments whose memory the results may take. */
  prepare(sizes: Sizes, donated?: readonly number[]): Executable;
}

/** A graph without control flow, which is one plan for the device. */
export function straightRoutine(source: Graph, lowered: LoweredGraph, device: Device): Routine {
  checkDTypes(lowered, device);
  const hoisted = hoist(source.name, lowered);
  const plan = fuse(source, hoisted?.rest ?? lowered);
  const derive = hoisted && derivation(hoisted.once, lowered.declared, device);
  const constants = plan.buffers.flatMap((buffer) =>
    buffer.kind === "constant" ? [device.upload(buffer.tensor, "shared")] : [],
  );
  const checkSizes = sizeChecker(source, lowered.values);
  return {
    plan,
    needsWaiting: false,
    prepare(sizes, donated = []) {
      checkSizes(sizes);
      const executable = device.prepare(withReuses(bindPlan(plan, sizes, device.capabilities), donated));
      if (constants.length === 0 && !derive) return executable;
      const completed = (args: Tensors): Tensors => args.concat(derive?.(args) ?? [], constants);
      return {
        runSync: (args, options) => executable.runSync(completed(args), options),
        run: executable.run && ((args, options) => executable.run!(completed(args), options)),
        close: () => executable.close?.(),
      };
    },
  };
}

const serialNumbers = new WeakMap<DeviceTensor, number>();
let nextSerialNumber = 0;

function serialNumberOf(tensor: DeviceTensor): number {
  if (!serialNumbers.has(tensor)) serialNumbers.set(tensor, nextSerialNumber++);
  return serialNumbers.get(tensor)!;
}

/** Runs the work on params when they have changed. Its results live no longer than the first of those params. */
function derivation(
  { graph, origins, inputs }: Segment,
  declared: readonly Lowered[],
  device: Device,
): (args: Tensors) => Tensors {
  const routine = straightRoutine(graph, simplify(graph, device.capabilities, origins), device);
  const placeOf = new Map(declared.map((value, place) => [value, place]));
  const places = inputs.map((input) => placeOf.get(input)!);
  let latest = new WeakMap<object, { numbers: number[]; results: Tensors }>();
  return (args) => {
    const params = places.map((place) => args[place]!);
    const numbers = params.map(serialNumberOf);
    const known = latest.get(params[0] ?? routine);
    if (known?.numbers.every((number, i) => number === numbers[i])) return known.results;
    const executable = routine.prepare(new Map());
    const results = executable.runSync(params);
    executable.close?.();
    latest = new WeakMap([[params[0] ?? routine, { numbers, results }]]);
    return results;
  };
}

export function checkDTypes({ values }: LoweredGraph, { info, capabilities }: Device): void {
  const refused = values.find((value) => !capabilities.dtypes.includes(value.shape.dtype));
  if (!refused) return;
  throw new DTypeError(`${opName(refused.origin.op)}: the ${info.name} device has no ${refused.shape.dtype}`);
}
