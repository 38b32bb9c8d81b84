import { formatShape, RlxError } from "@rlx/ir";
import type { Device, DeviceTensor, Plan } from "@rlx/runtime";
import { defaultDevice } from "../devices.ts";
import { Contents } from "./contents.ts";
import type { LazyNode } from "./node.ts";
import { isArgument, type Schedule, schedule } from "./schedule.ts";

/** The node's contents, which are computed if they are not there yet. */
export function contentsOf(node: LazyNode): Contents {
  if (node.contents) return node.contents;
  refuseTraced(node);
  if (isArgument(node)) node.settle(contentsOf(node.parents[0]!));
  else runSync([node], node.device ?? defaultDevice());
  return node.contents!;
}

export async function contentsOfAsync(node: LazyNode): Promise<Contents> {
  if (node.contents) return node.contents;
  refuseTraced(node);
  if (isArgument(node)) node.settle(await contentsOfAsync(node.parents[0]!));
  else await run([node], node.device ?? defaultDevice());
  return node.contents!;
}

/** Computes the nodes in one run for each device, so that they share their work. */
export function evaluateTogether(nodes: readonly LazyNode[], unplaced?: Device): void {
  for (const [device, roots] of pendingByDevice(nodes, unplaced)) runSync(roots, device);
  for (const node of nodes) contentsOf(node);
}

export async function evaluateTogetherAsync(nodes: readonly LazyNode[]): Promise<void> {
  await Promise.all(Array.from(pendingByDevice(nodes), ([device, roots]) => run(roots, device)));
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
  return isArgument(node) ? planOf(node.parents[0]!) : schedule([node], node.device ?? defaultDevice()).program.plan;
}

function refuseTraced(node: LazyNode): void {
  if (!node.isTraced) return;
  throw new RlxError(
    `this ${formatShape(node.shape)} is being traced, by jit or in a graph scope, so it has no data to read; ` +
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

function runSync(roots: readonly LazyNode[], device: Device): void {
  const work = schedule(roots, device);
  settle(work, device, work.program.runSync(work.args.map((arg) => contentsOf(arg).on(device))));
}

async function run(roots: readonly LazyNode[], device: Device): Promise<void> {
  const work = schedule(roots, device);
  const args: DeviceTensor[] = [];
  for (const arg of work.args) {
    args.push(arg.contents?.find(device) ?? (await (await contentsOfAsync(arg)).onAsync(device)));
  }
  settle(work, device, await work.program.run(args));
}

function settle({ nodes, outputs }: Schedule, device: Device, results: readonly DeviceTensor[]): void {
  for (const node of nodes) node.wasComputed = true;
  for (let i = 0; i < outputs.length; i++) outputs[i]!.settle(Contents.fromDevice(device, results[i]!));
}
