import { DeviceError, type Dim, dims, elementCount, formatShape, shape } from "@rlx/ir";
import type { Capabilities } from "../device.ts";
import { mergeAxes } from "./axes.ts";
import { type Affine, reindex } from "./kernel.ts";
import { Plan } from "./plan.ts";

/** The plan for one value of each symbol, with the fewest axes that describe each kernel. */
export function bindPlan(plan: Plan, sizes: ReadonlyMap<string, number>, { limits }: Capabilities): Plan<number> {
  const size = (dim: Dim): number => (typeof dim === "number" ? dim : dims.evaluate(dim, sizes));
  const affine = ({ offset, strides }: Affine<Dim>): Affine => ({ offset: size(offset), strides: strides.map(size) });
  const buffers = plan.buffers.map((buffer) => ({ ...buffer, dims: buffer.dims.map(size) }));
  for (const buffer of buffers) {
    if (elementCount(buffer.dims) <= limits.tensorElements) continue;
    const described = formatShape(shape(buffer.dims, buffer.dtype));
    throw new DeviceError(`${described} has more than the ${limits.tensorElements} elements that one tensor may hold`);
  }
  const kernels = plan.kernels
    .map((kernel) => reindex(kernel, { extents: kernel.extents.map(size), outerRank: kernel.outerRank }, affine, size))
    .filter(({ stores }) => stores.some(({ access }) => elementCount(buffers[access.buffer]!.dims) > 0))
    .filter(({ extents, outerRank }) => elementCount(extents.slice(0, outerRank)) > 0)
    .map(mergeAxes);
  return new Plan({ ...plan, sizes, buffers, kernels });
}
