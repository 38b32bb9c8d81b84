import { type DType, isBigInteger, isFloat, isSigned } from "@rlx/ir";
import type { Kernel, Term } from "@rlx/runtime";
import { operate } from "../wgsl/operations.ts";
import { type Dispatch, Shader } from "../wgsl/shader.ts";
import { cast, typeOf } from "../wgsl/values.ts";
import { countOver, divide, outerAxes, powerOfTwoAbove, unravel } from "./axes.ts";
import type { Context, Step } from "./context.ts";
import { INDEPENDENT_THREADS } from "./map.ts";
import { Point } from "./point.ts";

const [FEWEST_THREADS, LONGEST_BLOCK] = [64, 256];

/** Rows made of sorted runs: each element's key, and the place that it came from. */
interface Runs {
  readonly keys: number;
  readonly origins: number;
}

/** An unsigned integer in the order of the elements. NaN is largest, and -0 equals 0. */
function keyOf(dtype: DType, x: string): string {
  if (isFloat(dtype)) return `select(u32(ordinal(${x})) ^ 0x80000000u, 0xffffffffu, isNan(${x}))`;
  if (!isSigned(dtype)) return x;
  return isBigInteger(dtype) ? `${x} ^ vec2(0u, 0x80000000u)` : `u32(${x}) ^ 0x80000000u`;
}

/** A stable merge sort in which each element finds its own place, by a binary search of the run that it merges with. */
class MergeSort {
  readonly keyType: DType;
  readonly rows: number;
  readonly length: number;
  private readonly kernel: Kernel;
  private readonly context: Context;
  private readonly term: Term & { kind: "argsort" };

  constructor(kernel: Kernel, context: Context) {
    this.kernel = kernel;
    this.context = context;
    this.term = kernel.terms.at(-1) as Term & { kind: "argsort" };
    this.keyType = isBigInteger(kernel.terms[this.term.operands[0]!]!.dtype) ? "u64" : "u32";
    this.rows = countOver(kernel, outerAxes(kernel));
    this.length = kernel.extents.at(-1)!;
  }

  /** Sorts each block in workgroup memory. Short rows share a workgroup. */
  sortBlocks(block: number, output: Runs | undefined): Dispatch {
    const { kernel, term } = this;
    const shader = new Shader(this.context, Math.max(block, FEWEST_THREADS));
    const blocks = Math.ceil(this.length / block);
    const [row, blockInRow] = divide(
      shader,
      shader.let(`group * ${shader.threads / block} + thread / ${block}`),
      shader.size(blocks),
    );
    const [start, base] = [shader.let(`${blockInRow} * ${block}`), shader.let(`thread & ${-block}`)];
    const count = shader.let(`min(${shader.size(this.length)} - ${start}, ${block})`);
    const place = shader.var(`thread - ${base}`);
    const origin = shader.let(`${start} + ${place}`);
    const isReal = shader.let(`(${row} < ${shader.size(this.rows)}) & (${place} < ${count})`);
    const key = shader.var(`${typeOf(this.keyType)}()`);
    shader.if(isReal, () => {
      const [element] = this.pointAt(shader, row, origin).value(term.operands[0]!);
      shader.line(
        `${key} = ${term.descending ? "~" : ""}(${keyOf(kernel.terms[term.operands[0]!]!.dtype, element!)});`,
      );
    });
    const table = shader.workgroupArray("keys", typeOf(this.keyType), shader.threads);
    shader.loop(0, Math.log2(block), 1, (round) => {
      shader.line(`${table}[${base} + ${place}] = ${key};`);
      shader.barrier();
      shader.if(isReal, () => {
        const run = shader.let(`1 << u32(${round})`);
        shader.line(
          `${place} = ${this.mergedPlace(shader, key, place, run, count, (at) => `${table}[${base} + ${at}]`)};`,
        );
      });
      shader.barrier();
    });
    shader.if(isReal, () => this.put(shader, output, row, shader.let(`${start} + ${place}`), key, origin));
    return shader.finish(Math.ceil((this.rows * blocks * block) / shader.threads));
  }

  mergeRuns(run: number, input: Runs, output: Runs | undefined): Dispatch {
    const shader = new Shader(this.context, INDEPENDENT_THREADS);
    const [index, length] = [shader.item(this.rows * this.length), shader.size(this.length)];
    const [row, place] = divide(shader, index, length);
    const keyAt = (at: string) => shader.memory(input.keys).call("load", `${row} * ${length} + ${at}`);
    const [key, origin] = [shader.let(keyAt(place)), shader.let(shader.memory(input.origins).call("load", index))];
    this.put(shader, output, row, this.mergedPlace(shader, key, place, shader.size(run), length, keyAt), key, origin);
    return shader.finish(Math.ceil((this.rows * this.length) / shader.threads));
  }

  private pointAt(shader: Shader, row: string, place: string): Point {
    const { kernel } = this;
    return new Point(
      shader,
      kernel,
      unravel(shader, kernel, outerAxes(kernel), row, new Map([[kernel.outerRank, place]])),
    );
  }

  /** Where an element goes when its run merges with the one beside it. On a tie the earlier run's comes first. */
  private mergedPlace(
    shader: Shader,
    key: string,
    place: string,
    run: string,
    count: string,
    keyAt: (place: string) => string,
  ): string {
    const other = shader.let(`(${place} & -${run}) ^ ${run}`);
    const [low, high] = [shader.var(other), shader.var(`min(${other} + ${run}, ${count})`)];
    shader.while(`${low} < ${high}`, () => {
      const middle = shader.let(`(${low} + ${high}) >> 1u`);
      const probe = shader.let(keyAt(middle));
      const [below, atMost] = (["lt", "le"] as const).map((kind) => operate(kind, this.keyType, probe, key));
      const precedes = `select(${below}, ${atMost}, ${other} < ${place}) == 1u`;
      shader.line(`if (${precedes}) { ${low} = ${middle} + 1; } else { ${high} = ${middle}; }`);
    });
    return shader.let(`(${place} & ~${run}) + ${low} - ${other}`);
  }

  /** Writes an element to the next runs, or after the last merge to the result. */
  private put(shader: Shader, output: Runs | undefined, row: string, place: string, key: string, origin: string): void {
    const { kernel, term } = this;
    if (output) {
      const index = shader.let(`${row} * ${shader.size(this.length)} + ${place}`);
      shader.line(`${shader.memory(output.keys).call("store", index, key)};`);
      shader.line(`${shader.memory(output.origins).call("store", index, origin)};`);
      return;
    }
    shader.if(`${place} < ${shader.size(term.count)}`, () => {
      const point = this.pointAt(shader, row, place);
      point.define(kernel.terms.length - 1, [cast("i32", term.dtype, origin)]);
      point.store(kernel.stores[0]!);
    });
  }
}

export function scheduleSort(kernel: Kernel, context: Context): Step[] {
  const sort = new MergeSort(kernel, context);
  const { rows, length, keyType } = sort;
  const runsOf = (run: number): Runs | undefined =>
    run < length
      ? { keys: context.temporary(keyType, [rows, length]), origins: context.temporary("i32", [rows, length]) }
      : undefined;
  let run = Math.min(powerOfTwoAbove(length), LONGEST_BLOCK);
  let runs = runsOf(run);
  const steps = [sort.sortBlocks(run, runs)];
  for (; runs; run *= 2) {
    const merged = runsOf(2 * run);
    steps.push(sort.mergeRuns(run, runs, merged));
    runs = merged;
  }
  return steps;
}
