import { formatShape, RlxError } from "@rlx/ir";
import type { Device, DeviceTensor, Plan } from "@rlx/runtime";
import { defaultDevice } from "../devices.ts";
import { Contents, type Made } from "./contents.ts";
import type { LazyNode } from "./node.ts";
import { isArgument, type Schedule, schedule } from "./schedule.ts";

/** A finished run, whose nodes do not have its results yet. */
export interface Evaluation {
  readonly work: Schedule;
  readonly device: Device;
  readonly args: readonly DeviceTensor[];
  readonly results: readonly DeviceTensor[];
}

export const deviceFor = (node: LazyNode): Device => node.device ?? defaultDevice();

/** The node's contents, which are computed if they are not there yet. */
export function contentsOf(node: LazyNode): Contents {
  if (node.contents) return node.contents;
  refuseTraced(node);
  if (isArgument(node)) node.settle(contentsOf(node.parents[0]!));
  else settle(runSync([node], deviceFor(node)));
  return node.contents!;
}

export async function contentsOfAsync(node: LazyNode): Promise<Contents> {
  // The caller reads them later, and the tensor may be donated by then.
  node.contents?.share();
  if (node.contents) return node.contents;
  refuseTraced(node);
  if (isArgument(node)) node.settle(await contentsOfAsync(node.parents[0]!));
  else settle(await run([node], deviceFor(node)));
  return node.contents!;
}

/** Computes the nodes in one run for each device, so that they share their work. */
export function evaluateTogether(nodes: readonly LazyNode[], unplaced?: Device): void {
  for (const [device, roots] of pendingByDevice(nodes, unplaced)) settle(runSync(roots, device));
  for (const node of nodes) contentsOf(node);
}

export async function evaluateTogetherAsync(nodes: readonly LazyNode[]): Promise<void> {
  await Promise.all(Array.from(pendingByDevice(nodes), async ([device, roots]) => settle(await run(roots, device))));
  for (const node of nodes) await contentsOfAsync(node);
}

/**
 * Does work that nobody has asked to see yet, or returns undefined. Whatever stops it (a device that must be waited
 * for, or a fault on its way between devices) is left for a read to meet.
 */
export function attemptEarly<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof RlxError) return undefined;
    throw error;
  }
}

/** The plan that reading the node would run. */
export function planOf(node: LazyNode): Plan {
  refuseTraced(node);
  if (node.contents)
    throw new RlxError(`plan: this ${formatShape(node.shape)} has its data, so nothing is left to run`);
  return isArgument(node) ? planOf(node.parents[0]!) : schedule([node], deviceFor(node)).program.plan;
}

function refuseTraced(node: LazyNode): void {
  if (!node.isTraced) return;
  throw new RlxError(
    `this ${formatShape(node.shape)} is being traced, by jit, vmap, a loop or a graph scope, so it has no data to read; ` +
      "return it from the traced function, and read the result",
  );
}

function pendingByDevice(nodes: readonly LazyNode[], unplaced?: Device): Map<Device, LazyNode[]> {
  const groups = new Map<Device, LazyNode[]>();
  for (const node of new Set(nodes)) {
    refuseTraced(node);
    if (isArgument(node)) continue;
    const device = node.device ?? unplaced ?? defaultDevice();
    if (!groups.has(device)) groups.set(device, []);
    groups.get(device)!.push(node);
  }
  return groups;
}

export function runSync(roots: readonly LazyNode[], device: Device): Evaluation {
  const work = schedule(roots, device);
  const args = work.args.map((arg) => contentsOf(arg).on(device));
  return { work, device, args, results: work.program.runSync(args) };
}

export async function run(roots: readonly LazyNode[], device: Device): Promise<Evaluation> {
  const work = schedule(roots, device);
  const args: DeviceTensor[] = [];
  for (const arg of work.args) {
    args.push(arg.contents?.find(device) ?? (await (await contentsOfAsync(arg)).onAsync(device)));
  }
  return { work, device, args, results: await work.program.run(args) };
}

export function settle({ work, device, results }: Evaluation, made: readonly Made[] = results): void {
  for (const node of work.nodes) node.wasComputed = true;
  for (let i = 0; i < made.length; i++) work.outputs[i]!.settle(Contents.fromDevice(device, made[i]!));
}
