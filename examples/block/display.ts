import type { Plan } from "@rlx/runtime";
import type { TargetName } from "@rlx/runtime-cpu";
import type { Tensor } from "@rlx/tensor";
import pc from "picocolors";

export interface Measurement {
  readonly target: TargetName;
  /** Compilation and the first run. */
  readonly firstMilliseconds: number;
  /** The median of the later runs. */
  readonly milliseconds: number;
  readonly flops: number;
  readonly output: Tensor;
}

const BAR_WIDTH = 30;

/** `String(plan)`, with the kernels' families in colour and their results dimmed. */
export function showPlan(plan: Plan): void {
  const [summary, ...kernels] = String(plan).split("\n");
  console.log(`  ${summary}\n`);
  for (const kernel of kernels) console.log(`  ${kernel.replace(/->.*/, pc.dim).replace(/(?<=^ *\d+ +)\w+/, pc.cyan)}`);
}

export function showSpeeds(measurements: readonly Measurement[]): void {
  const line = (target: string, ...figures: string[]): string =>
    `  ${target.padEnd(6)}${figures.map((figure) => figure.padStart(14)).join("")}`;
  const fastest = Math.min(...measurements.map(({ milliseconds }) => milliseconds));

  console.log(pc.dim(line("target", "compile + run", "each run", "GFLOP/s")));
  for (const { target, firstMilliseconds, milliseconds, flops } of measurements) {
    const times = [`${firstMilliseconds.toFixed(0)} ms`, `${milliseconds.toFixed(2)} ms`];
    const bar = "━".repeat(Math.ceil((BAR_WIDTH * fastest) / milliseconds));
    console.log(`${line(target, ...times, (flops / milliseconds / 1e6).toFixed(0))}  ${pc.green(bar)}`);
  }

  const [first, ...others] = measurements.map(({ output }) => output);
  const differences = others.map((output) => output.sub(first!).abs().max().item());
  if (others.length > 0)
    console.log(`\n  The targets' results differ by at most ${Math.max(...differences).toExponential(1)}.`);
}

export function showNotes(notes: readonly string[]): void {
  for (const note of notes) console.log(`  ${pc.yellow("note:")} ${note}`);
  console.log();
}
