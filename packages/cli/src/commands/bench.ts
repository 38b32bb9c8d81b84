import { formatShape } from "@rlx/ir";
import { loadOnnx, type OnnxRunOptions } from "@rlx/onnx";
import { treeLeaves } from "@rlx/tensor";
import { type DeviceOptions, describeDevice, openDevice } from "../device.ts";
import { completeInputs, readInputs } from "../inputs.ts";
import { type Sizes, UsageError } from "../options.ts";
import { chromeTrace, groupKernels, median, profile } from "../profile.ts";
import { duration, type Report, section, sections, writeText } from "../report.ts";

interface BenchOptions extends DeviceOptions {
  readonly dim?: Sizes;
  readonly time: number;
  readonly top: number;
  readonly trace?: string;
}

const MOST_PROFILED_RUNS = 15;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function bench(path: string, files: readonly string[], options: BenchOptions): Promise<Report> {
  const device = await openDevice(options);
  const start = performance.now();
  const model = await loadOnnx(path, { device });
  const load = performance.now() - start;
  const inputs = await completeInputs(await readInputs(files, model.inputs), model.inputs, options.dim);
  const run = async (runOptions?: OnnxRunOptions): Promise<void> => {
    for (const output of treeLeaves(await model.run(inputs, runOptions))) await output.view();
  };

  const first = await timed(run);
  const times: number[] = [];
  for (const end = performance.now() + options.time; times.length === 0 || performance.now() < end; )
    times.push(await timed(run));
  const milliseconds = { load, first, median: median(times), fastest: times.reduce((a, b) => Math.min(a, b)) };

  const kernels = await profile((onKernel) => run({ onKernel }), Math.min(times.length, MOST_PROFILED_RUNS));
  if (options.trace && kernels.length === 0)
    throw new UsageError(`${options.device} timed no kernel, so there is no trace`);
  if (options.trace) await writeText(options.trace, JSON.stringify(chromeTrace(kernels)));

  const total = kernels.reduce((sum, kernel) => sum + kernel.milliseconds, 0);
  const rows = groupKernels(kernels)
    .slice(0, options.top)
    .map((group) => [
      duration(group.milliseconds),
      `${((100 * group.milliseconds) / total).toFixed(1)}%`,
      `${group.count}x`,
      group.family,
      group.axes,
      group.fused.join(", "),
    ]);
  const shapes = Object.entries(inputs).map(([name, { dtype, shape }]) => ({ name, dtype, shape }));
  const text = sections(
    section(
      `${path} on ${describeDevice(device)}`,
      shapes.map(({ name, dtype, shape }) => [name, formatShape({ dtype, dims: shape })]),
    ),
    section(
      `Times, of ${times.length} runs`,
      Object.entries(milliseconds).map(([name, time]) => [name, duration(time)]),
    ),
    kernels.length > 0 ? section(`Kernels: ${kernels.length} in a run, ${duration(total)} in all`, rows) : "",
  );
  return { data: { device: device.info, inputs: shapes, runs: times.length, milliseconds, kernels }, text };
}
