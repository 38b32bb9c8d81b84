import type { Kernel } from "@rlx/runtime";
import { Shader } from "../wgsl/shader.ts";
import { countOver, outerAxes, unravel } from "./axes.ts";
import type { Context, Step } from "./context.ts";
import { Point, quadAxis } from "./point.ts";

/** For shaders whose threads do not work together. It is a whole number of subgroups everywhere. */
export const INDEPENDENT_THREADS = 128;

/** A thread for each point, or for each four along the last axis. */
export function scheduleMap(kernel: Kernel, context: Context): Step[] {
  const shader = new Shader(context, INDEPENDENT_THREADS);
  const axes = outerAxes(kernel);
  const laneAxis = quadAxis(kernel, axes.at(-1));
  const lanes = laneAxis === undefined ? 1 : 4;
  const items = countOver(kernel, axes) / lanes;
  const first = shader.let(`${shader.item(items)} * ${lanes}`);
  const point = new Point(shader, kernel, unravel(shader, kernel, axes, first), laneAxis);
  for (const store of kernel.stores) point.store(store);
  return [shader.finish(Math.ceil(items / shader.threads))];
}
