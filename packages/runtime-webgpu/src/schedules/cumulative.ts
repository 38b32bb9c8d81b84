import { combiner, type DType } from "@rlx/ir";
import { accumulatorType, denseAccess, type Kernel, plainStore, type Term } from "@rlx/runtime";
import { combine } from "../wgsl/operations.ts";
import { type Dispatch, Shader } from "../wgsl/shader.ts";
import { cast, typeOf } from "../wgsl/values.ts";
import { accessOf, type Coordinates, countOver, divide, outerAxes, range, unravel } from "./axes.ts";
import type { Context, Step } from "./context.ts";
import { INDEPENDENT_THREADS } from "./map.ts";
import { Point } from "./point.ts";

/** A workgroup scans a block, in which each thread has a run of elements. */
const RUN = 8;
const [SHORT_BLOCK_THREADS, LONG_BLOCK_THREADS] = [32, 256];

/** A thread alone walks a row this short, or a longer one if its neighbours read the neighbouring elements. */
const [SHORT_ROW, LONGEST_STRIDED_ROW, MANY_ROWS] = [32, 1024, 1024];

/** The steps of a running sum or product, in one shader. */
class Scanner {
  private readonly dtype: DType;
  readonly identity: string;
  private readonly shader: Shader;
  private readonly kernel: Kernel;
  private readonly term: Term & { kind: "cumulative" };

  constructor(shader: Shader, kernel: Kernel) {
    this.shader = shader;
    this.kernel = kernel;
    this.term = kernel.terms.at(-1) as Term & { kind: "cumulative" };
    this.dtype = accumulatorType(this.term.dtype);
    this.identity = shader.let(shader.literal(this.dtype, combiner(this.term.reduction, this.dtype).identity));
  }

  join(a: string, b: string): string {
    return this.shader.let(combine(this.term.reduction, this.dtype, a, b));
  }

  /** Folds part of a row onto `initial`, and returns the total. */
  walk(row: Coordinates, [start, end]: readonly [string, string], initial: string, stores: boolean): string {
    const { shader, kernel, term } = this;
    const total = shader.var(initial);
    shader.loop(start, end, 1, (index) => {
      const point = new Point(shader, kernel, new Map(row).set(kernel.outerRank, index));
      shader.line(`${total} = ${this.join(total, point.value(term.operands[0]!)[0]!)};`);
      if (!stores) return;
      point.define(kernel.terms.length - 1, [shader.let(cast(this.dtype, term.dtype, total))]);
      point.store(kernel.stores[0]!);
    });
    return total;
  }

  /** Returns a workgroup array with the running total of the threads' values. */
  scanThreads(own: string): string {
    const { shader } = this;
    const table = shader.workgroupArray("running", typeOf(this.dtype), shader.threads);
    shader.line(`${table}[thread] = ${own};`);
    shader.loop(0, Math.log2(shader.threads), 1, (round) => {
      const partner = shader.let(`thread - (1 << u32(${round}))`);
      shader.barrier();
      const earlier = shader.let(`select(${this.identity}, ${table}[max(${partner}, 0)], ${partner} >= 0)`);
      shader.barrier();
      shader.line(`${table}[thread] = ${this.join(earlier, `${table}[thread]`)};`);
    });
    shader.barrier();
    return table;
  }
}

function scanByThread(kernel: Kernel, context: Context): Dispatch {
  const shader = new Shader(context, INDEPENDENT_THREADS);
  const rows = countOver(kernel, outerAxes(kernel));
  const row = unravel(shader, kernel, outerAxes(kernel), shader.item(rows));
  const scanner = new Scanner(shader, kernel);
  scanner.walk(row, ["0", shader.size(kernel.extents.at(-1)!)], scanner.identity, true);
  return shader.finish(Math.ceil(rows / shader.threads));
}

/** Writes each block's total to `totals` and nothing else, or else scans each block from the `carries` before it. */
function scanBlocks(
  kernel: Kernel,
  context: Context,
  threads: number,
  { totals, carries }: { totals?: number; carries?: number },
): Dispatch {
  const shader = new Shader(context, threads);
  const length = kernel.extents.at(-1)!;
  const blocks = Math.ceil(length / (threads * RUN));
  const [index, block] = divide(shader, "group", shader.size(blocks));
  const row = unravel(shader, kernel, outerAxes(kernel), index);
  const start = shader.let(`(${block} * ${threads} + thread) * ${RUN}`);
  const run = [start, shader.let(`min(${start} + ${RUN}, ${shader.size(length)})`)] as const;
  const scanner = new Scanner(shader, kernel);
  const running = scanner.scanThreads(scanner.walk(row, run, scanner.identity, false));
  if (totals !== undefined) {
    shader.if("thread == 0", () =>
      shader.line(`${shader.memory(totals).call("store", "group", `${running}[${threads - 1}]`)};`),
    );
  } else {
    const before = shader.var(`select(${scanner.identity}, ${running}[max(thread - 1, 0)], thread > 0)`);
    if (carries !== undefined) {
      shader.if(`${block} > 0`, () => {
        const carry = shader.let(shader.memory(carries).call("load", "group - 1"));
        shader.line(`${before} = ${scanner.join(carry, before)};`);
      });
    }
    scanner.walk(row, run, before, true);
  }
  return shader.finish(countOver(kernel, outerAxes(kernel)) * blocks);
}

/** A row of several blocks takes three steps: the blocks' totals, a scan of those, and the blocks themselves. */
export function scheduleCumulative(kernel: Kernel, context: Context): Step[] {
  const term = kernel.terms.at(-1)!;
  const [rows, length] = [countOver(kernel, outerAxes(kernel)), kernel.extents.at(-1)!];
  const isStrided = Math.abs(accessOf(kernel, term.operands[0]!).strides.at(-1)!) > 1;
  if (length <= (isStrided && rows >= MANY_ROWS ? LONGEST_STRIDED_ROW : SHORT_ROW))
    return [scanByThread(kernel, context)];
  const threads = length <= SHORT_BLOCK_THREADS * RUN ? SHORT_BLOCK_THREADS : LONG_BLOCK_THREADS;
  const extents = [rows, Math.ceil(length / (threads * RUN))];
  if (extents[1] === 1) return [scanBlocks(kernel, context, threads, {})];

  const dtype = accumulatorType(term.dtype);
  const [totals, carries] = [context.temporary(dtype, extents), context.temporary(dtype, extents)];
  const dense = (buffer: number) => denseAccess(buffer, extents, range(2));
  const terms: Term[] = [
    { kind: "load", dtype, operands: [], access: dense(totals) },
    { ...term, dtype, operands: [0] },
  ];
  return [
    scanBlocks(kernel, context, threads, { totals }),
    ...context.schedule({ ...kernel, extents, outerRank: 1, terms, stores: [plainStore(1, dense(carries))] }),
    scanBlocks(kernel, context, threads, { carries }),
  ];
}
