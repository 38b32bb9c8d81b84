import { bindSymbols, DTypeError, type Graph, type OpOfKind, opName } from "@rlx/ir";
import type { Device, DeviceTensor, Executable, RunOptions } from "./device.ts";
import { fuse } from "./fuse/fuse.ts";
import { LruCache } from "./lru-cache.ts";
import { bindPlan } from "./plan/bind.ts";
import type { Plan } from "./plan/plan.ts";
import type { LoweredGraph } from "./simplify/lowered.ts";
import { isDeclared, simplify } from "./simplify/simplify.ts";
import { sizeChecker } from "./size-checks.ts";

/** How many sets of sizes a dynamic graph stays prepared for. */
const MOST_BINDINGS = 128;

type Declared = OpOfKind<"input" | "param">;

/** A graph compiled for a device, which runs on tensors that are already there. */
export class LoadedGraph {
  readonly plan: Plan;
  /** The inputs and params, in the order in which a run takes them. */
  readonly declared: readonly Declared[];
  private readonly device: Device;
  private readonly checkSizes: ((sizes: ReadonlyMap<string, number>) => void) | undefined;
  private readonly constants: readonly DeviceTensor[];
  private readonly executables = new LruCache<string, Executable>(MOST_BINDINGS, (evicted) => evicted.close?.());
  /** Most runs have the shapes of the one before, and then need no binding. */
  private latest: { shapes: Pick<DeviceTensor, "dtype" | "shape">[]; executable: Executable } | undefined;

  constructor(graph: Graph, device: Device) {
    const source = graph.clone();
    this.device = device;
    const lowered = simplify(source, device.capabilities);
    checkDTypes(lowered, device);
    this.plan = fuse(source, lowered);
    this.declared = source.nodes.flatMap(({ op }) => (isDeclared(op) ? [op] : []));
    const isDynamic = this.declared.some(({ shape }) => shape.numElements === undefined);
    this.checkSizes = isDynamic ? sizeChecker(source, lowered) : undefined;
    this.constants = this.plan.buffers.flatMap((buffer) =>
      buffer.kind === "constant" ? [device.upload(buffer.tensor, "shared")] : [],
    );
  }

  /** A fault in the data is not thrown here. It comes when a result that depends on it is read. */
  runSync(args: readonly DeviceTensor[]): DeviceTensor[] {
    return this.executableFor(args).runSync(this.withConstants(args));
  }

  async run(args: readonly DeviceTensor[], options: RunOptions = {}): Promise<DeviceTensor[]> {
    options.signal?.throwIfAborted();
    const executable = this.executableFor(args);
    const all = this.withConstants(args);
    return executable.run ? executable.run(all, options) : executable.runSync(all);
  }

  /** Frees what the device prepared. A later run prepares it again. */
  close(): void {
    this.latest = undefined;
    this.executables.clear();
  }

  private withConstants(args: readonly DeviceTensor[]): readonly DeviceTensor[] {
    return this.constants.length === 0 ? args : [...args, ...this.constants];
  }

  private executableFor(args: readonly DeviceTensor[]): Executable {
    if (this.latest && sameShapes(this.latest.shapes, args)) return this.latest.executable;
    const sizes = bindSymbols(this.declared, args);
    const executable = this.executables.obtain(String([...sizes.values()]), () => {
      this.checkSizes?.(sizes);
      return this.device.prepare(bindPlan(this.plan, sizes, this.device.capabilities));
    });
    this.latest = { shapes: args.map(({ dtype, shape }) => ({ dtype, shape: [...shape] })), executable };
    return executable;
  }
}

function sameShapes(known: readonly Pick<DeviceTensor, "dtype" | "shape">[], args: readonly DeviceTensor[]): boolean {
  if (known.length !== args.length) return false;
  for (let i = 0; i < args.length; i++) {
    const [a, b] = [known[i]!, args[i]!];
    if (a.dtype !== b.dtype || a.shape.length !== b.shape.length) return false;
    for (let axis = 0; axis < a.shape.length; axis++) if (a.shape[axis] !== b.shape[axis]) return false;
  }
  return true;
}

function checkDTypes({ values }: LoweredGraph, { info, capabilities }: Device): void {
  const refused = values.find((value) => !capabilities.dtypes.includes(value.shape.dtype));
  if (!refused) return;
  throw new DTypeError(`${opName(refused.origin.op)}: the ${info.name} device has no ${refused.shape.dtype}`);
}

/** Simplifies and fuses a graph for a device. `compile` is the same for host tensors, by name. */
export const load = (graph: Graph, device: Device): LoadedGraph => new LoadedGraph(graph, device);
