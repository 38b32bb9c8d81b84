import { DeviceError, type Dim, dims, elementCount, formatShape, shape } from "@rlx/ir";
import type { Capabilities } from "../device.ts";
import { mergeAxes } from "./axes.ts";
import { type Affine, buffersOf, type Kernel, reindex, withBuffers } from "./kernel.ts";
import { Plan, type PlanBuffer } from "./plan.ts";

/** The plan for one value of each symbol, with the fewest axes that describe each kernel. */
export function bindPlan(plan: Plan, sizes: ReadonlyMap<string, number>, { limits }: Capabilities): Plan<number> {
  const size = (dim: Dim): number => (typeof dim === "number" ? dim : dims.evaluate(dim, sizes));
  const affine = ({ offset, strides }: Affine<Dim>): Affine => ({ offset: size(offset), strides: strides.map(size) });
  const buffers = plan.buffers.map((buffer) =>
    buffer.dims.every((dim) => typeof dim === "number")
      ? (buffer as PlanBuffer)
      : { ...buffer, dims: buffer.dims.map(size) },
  );
  for (const buffer of buffers) {
    if (elementCount(buffer.dims) <= limits.tensorElements) continue;
    const described = formatShape(shape(buffer.dims, buffer.dtype));
    throw new DeviceError(`${described} has more than the ${limits.tensorElements} elements that one tensor may hold`);
  }
  const bound = new Map<number, { kernel: Kernel; ids: number[] }>();
  const [kernels, patterns]: [Kernel[], number[]] = [[], []];
  for (const [place, source] of plan.kernels.entries()) {
    const [pattern, ids] = [plan.patterns[place]!, buffersOf(source)];
    if (!bound.has(pattern)) {
      const axes = { extents: source.extents.map(size), outerRank: source.outerRank };
      bound.set(pattern, { kernel: mergeAxes(reindex(source, axes, affine, size)), ids });
    }
    const first = bound.get(pattern)!;
    const kernel = first.ids === ids ? first.kernel : withBuffers(first.kernel, (id) => ids[first.ids.indexOf(id)]!);
    const writes = kernel.stores.some(({ access }) => elementCount(buffers[access.buffer]!.dims) > 0);
    if (!writes || kernel.extents.slice(0, kernel.outerRank).includes(0)) continue;
    kernels.push({ ...kernel, fused: source.fused });
    patterns.push(pattern);
  }
  return new Plan({ ...plan, sizes, buffers, kernels, patterns });
}
