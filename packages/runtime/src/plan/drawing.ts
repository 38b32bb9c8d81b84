import type { Drawing } from "@rlx/ir";
import type { Plan } from "./plan.ts";
import { describeAxes, describeBuffer } from "./print.ts";

/** A box for each argument, kernel and result, and an arrow for each buffer that passes between two. */
export function drawPlan(plan: Plan): Drawing {
  const boxes: Drawing["boxes"][number][] = [];
  const arrows: Drawing["arrows"][number][] = [];
  const writers: number[][] = plan.buffers.map(() => []);
  const addBox = (box: Drawing["boxes"][number], reads: Iterable<number>, writes: readonly number[]): void => {
    const to = boxes.push(box) - 1;
    for (const buffer of reads) {
      const label = plan.buffers[buffer]!.kind === "temporary" ? describeBuffer(plan, buffer) : undefined;
      for (const from of writers[buffer]!) arrows.push({ from, to, label });
    }
    for (const buffer of writes) writers[buffer]!.push(to);
  };
  const tensorBox = (buffer: number) => ({ lines: [describeBuffer(plan, buffer)], rounded: true });

  for (const buffer of plan.arguments) addBox(tensorBox(buffer), [], [buffer]);
  for (const kernel of plan.kernels) {
    const reads = new Set(kernel.terms.flatMap((term) => (term.kind === "load" ? [term.access.buffer] : [])));
    const writes = kernel.stores.map(({ access }) => access.buffer);
    addBox({ lines: [`${kernel.family} ${describeAxes(kernel)}`, ...kernel.fused] }, reads, writes);
  }
  for (const buffer of plan.results) addBox(tensorBox(buffer), [buffer], []);
  return { name: plan.source.name, boxes, arrows };
}
