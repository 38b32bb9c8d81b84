import { elementCount, isHalf, type StoredTensor, shape } from "@rlx/ir";
import type { DeviceTensor, LoadedGraph, Ownership } from "@rlx/runtime";
import { Contents } from "./contents.ts";
import { contentsOf, contentsOfAsync, deviceFor, type Evaluation, run, runSync, settle } from "./evaluate.ts";
import { LazyNode } from "./node.ts";
import { isArgument, totalBytes } from "./schedule.ts";

/** Below this size, neither a copy nor widening a half type on the host is worth avoiding. */
const SMALL_BYTES = 4096;
/** How many times its own size a result that was given away may pin, and may take to make again. */
const MOST_OVERHEAD = 4;

/** Whether each program's result is given away. That stops once such a result has been needed again. */
const givesAway = new WeakMap<LoadedGraph, boolean>();

/** A node's elements, computed if need be. Those of a half type may come as f32. */
export function readSync(node: LazyNode, ownership: Ownership): StoredTensor {
  if (isHalf(node.shape.dtype)) {
    const contents = contentsOf(node);
    return widensOnDevice(node) ? readSync(widened(node), "caller") : contents.readSync("shared");
  }
  if (!mayGiveAway(node, ownership)) return contentsOf(node).readSync(ownership);
  const given = giveAway(runSync([node], deviceFor(node)));
  return given ? given.readSync("shared") : node.contents!.readSync(ownership);
}

export async function read(node: LazyNode, ownership: Ownership): Promise<StoredTensor> {
  if (isHalf(node.shape.dtype)) {
    const contents = await contentsOfAsync(node);
    return widensOnDevice(node) ? read(widened(node), "caller") : contents.read("shared");
  }
  if (!mayGiveAway(node, ownership)) return (await contentsOfAsync(node)).read(ownership);
  const given = giveAway(await run([node], deviceFor(node)));
  return given ? given.read("shared") : node.contents!.read(ownership);
}

function widensOnDevice({ contents, byteLength }: LazyNode): boolean {
  return byteLength >= SMALL_BYTES && contents!.keeper?.readSync !== undefined;
}

function widened(node: LazyNode): LazyNode {
  return LazyNode.pending(shape(node.shape.dims, "f32"), { kind: "cast", dtype: "f32" }, [node], node.contents!.keeper);
}

function mayGiveAway(node: LazyNode, ownership: Ownership): boolean {
  return ownership === "caller" && node.byteLength >= SMALL_BYTES && !node.isTraced && !isArgument(node);
}

/**
 * Ends an evaluation. A result that is about as cheap to compute as to copy is returned for the caller to keep, and
 * if the tensor is ever used again, the same program makes the same bits from the same arguments.
 */
function giveAway(evaluation: Evaluation): Contents | undefined {
  const { work, device, args, results } = evaluation;
  const { program } = work;
  if (!givesAway.has(program)) givesAway.set(program, !!device.readSync && isCheapToRepeat(evaluation));
  if (!givesAway.get(program)) return void settle(evaluation);
  settle(evaluation, [repetition(program, args)]);
  return Contents.fromDevice(device, results[0]!);
}

/** It has a scope of its own, so that it pins nothing but the arguments. */
function repetition(program: LoadedGraph, args: readonly DeviceTensor[]): () => DeviceTensor {
  return () => {
    givesAway.set(program, false);
    return program.runSync(args)[0]!;
  };
}

function isCheapToRepeat({ work: { program, args, outputs } }: Evaluation): boolean {
  const [output] = outputs as [LazyNode];
  if (outputs.length > 1 || totalBytes(args) > MOST_OVERHEAD * output.byteLength) return false;
  let points = 0;
  for (const { family, extents } of program.plan.kernels) {
    if (family !== "map" && family !== "row" && family !== "scatter") return false;
    points += elementCount(extents as number[]);
  }
  return points <= MOST_OVERHEAD * output.shape.numElements!;
}
