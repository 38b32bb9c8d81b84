// Prints the largest f32 error of each function. Usage: pnpm ulp [--target wasm] [--function exp] [--thin 10]
import { parseArgs } from "node:util";
import type { Engine } from "../src/engine.ts";
import { mapKernel } from "./elements-kernel.ts";
import { engines } from "./engines.ts";
import { MATH_FUNCTIONS, type MathFunction, ulpError } from "./math-accuracy.ts";

const BATCH = 4096;
const SIGN = 2 ** 31;
/** Odd, so that the low bits of the mantissa take every value. */
const SPARSE_STEP = 61;

const bitsOfPower = (exponent: number) => (exponent + 127) * 2 ** 23;

/** Magnitudes as bit patterns. Every one is tried where the functions bend, which is where their errors peak. */
const RANGES = [
  { start: 0, end: bitsOfPower(-10), step: SPARSE_STEP },
  { start: bitsOfPower(-10), end: bitsOfPower(7), step: 1 },
  { start: bitsOfPower(7), end: SIGN, step: SPARSE_STEP },
];

function* batches(thinning: number): Generator<Float32Array> {
  const bits = new Uint32Array(BATCH);
  for (const { start, end, step } of RANGES) {
    const stride = step * thinning;
    for (let first = start; first < end; first += stride * BATCH) {
      for (const sign of [0, SIGN]) {
        for (let i = 0; i < BATCH; i++) bits[i] = sign + Math.min(first + i * stride, end - 1);
        yield new Float32Array(bits.buffer);
      }
    }
  }
}

/** The engines share each batch of expected values, since those take most of the time. */
function sweep({ name, build, expected }: MathFunction, chosen: readonly Engine[], thinning: number): void {
  const runs = chosen.map((engine) => {
    const kernel = mapKernel(engine, { inputs: ["f32"], output: "f32", capacity: BATCH }, build);
    return { target: engine.target, kernel, worst: 0, worstAt: 0 };
  });
  const exact = new Float64Array(BATCH);
  let count = 0;
  for (const xs of batches(thinning)) {
    for (let i = 0; i < BATCH; i++) exact[i] = expected(xs[i]!);
    for (const run of runs) {
      const actual = run.kernel.run([xs]) as Float32Array;
      for (let i = 0; i < BATCH; i++) {
        const error = ulpError.f32(actual[i]!, exact[i]!);
        if (error > run.worst) Object.assign(run, { worst: error, worstAt: xs[i]! });
      }
    }
    count += BATCH;
  }
  for (const { target, kernel, worst, worstAt } of runs) {
    const machine = `${target.name}, ${target.fma ? "FMA" : "no FMA"}`;
    console.log(`${name.padEnd(8)} ${machine.padEnd(13)} ${worst.toFixed(2)} ulp at ${worstAt} (${count} inputs)`);
    kernel.release();
  }
}

const { values } = parseArgs({
  options: {
    target: { type: "string", multiple: true },
    function: { type: "string", multiple: true },
    thin: { type: "string", default: "1" },
  },
});
const chosen = engines.filter(({ target }) => values.target?.includes(target.name) ?? true);
const functions = MATH_FUNCTIONS.filter(({ name }) => values.function?.includes(name) ?? true);
const thinning = Number(values.thin);
if (chosen.length === 0 || functions.length === 0 || !(thinning >= 1)) {
  throw new Error("nothing to measure: name a target that runs here, a known function, and a --thin of 1 or more");
}
for (const mathFunction of functions) sweep(mathFunction, chosen, thinning);
