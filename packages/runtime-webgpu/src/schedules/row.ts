import { byteSize, combiner } from "@rlx/ir";
import { type Access, accumulatorType, type Kernel, reductionDepths, splitRows, type Term } from "@rlx/runtime";
import { combine } from "../wgsl/operations.ts";
import { Shader } from "../wgsl/shader.ts";
import { cast } from "../wgsl/values.ts";
import { axesOfTerms, countOver, innerAxes, outerAxes, powerOfTwoAbove, range, unravel } from "./axes.ts";
import type { Context, Step } from "./context.ts";
import { laneOf, Point, quadAxis } from "./point.ts";
import { foldTeam, type Team } from "./team.ts";

const [FEWEST_THREADS, MOST_THREADS] = [64, 256];

/** With fewer workgroups than this, much of a large GPU is idle. */
export const BUSY_GROUPS = 128;

/** The most steps that a thread takes along a row: the first where there are few rows, the second to keep sums accurate. */
const [MOST_STEPS_IF_IDLE, MOST_STEPS] = [128, 512];
const STEPS_AFTER_SPLIT = 16;

/** How threads are spread over a kernel, so that neighbouring threads read neighbouring elements. */
interface Layout {
  /** The outer axes, with the one that neighbouring rows differ in last. */
  readonly outer: readonly number[];
  readonly team: Team;
  readonly rowsPerGroup: number;
  /** Where a thread takes four points at once, either of four rows or of one. */
  readonly rowLaneAxis?: number | undefined;
  readonly innerLaneAxis?: number | undefined;
}

const lanesOn = (axis: number | undefined): number => (axis === undefined ? 1 : 4);

/** The load that reads the most elements. */
function widestLoad(kernel: Kernel): Access | undefined {
  const reach = ({ strides }: Access) =>
    countOver(
      kernel,
      range(strides.length).filter((axis) => strides[axis] !== 0),
    );
  const loads = kernel.terms.flatMap((term) => (term.kind === "load" ? [term.access] : []));
  return loads.sort((a, b) => reach(b) - reach(a))[0];
}

function chooseLayout(kernel: Kernel): Layout {
  const [outer, inner] = [outerAxes(kernel), innerAxes(kernel)];
  const [rows, length] = [countOver(kernel, outer), countOver(kernel, inner)];
  const strides = widestLoad(kernel)?.strides ?? [];
  const across = outer.findLast((axis) => Math.abs(strides[axis]!) === 1);
  const readsAlong = inner.some((axis) => Math.abs(strides[axis]!) === 1) && kernel.extents.at(-1)! >= 16;
  if (across === undefined || readsAlong) {
    const innerLaneAxis = quadAxis(kernel, inner.at(-1));
    const size = Math.min(powerOfTwoAbove(length / (innerLaneAxis === undefined ? 4 : 8)), MOST_THREADS);
    return { outer, team: { size, spacing: 1 }, rowsPerGroup: Math.max(FEWEST_THREADS / size, 1), innerLaneAxis };
  }
  // Four lanes of 64-bit sums beside others would not fit in workgroup memory.
  const suitsQuads = rows >= 2048 && kernel.terms.every(({ dtype }) => byteSize(dtype) <= 4);
  const rowLaneAxis = suitsQuads ? quadAxis(kernel, across) : undefined;
  const items = rows / lanesOn(rowLaneAxis);
  const width = items >= 32 * BUSY_GROUPS ? 32 : Math.min(powerOfTwoAbove(items), 8);
  const size = items >= MOST_THREADS * BUSY_GROUPS ? 1 : Math.min(powerOfTwoAbove(length / 16), MOST_THREADS / width);
  const rowsPerGroup = Math.max(width, FEWEST_THREADS / size);
  return {
    outer: [...outer.toSpliced(across, 1), across],
    team: { size, spacing: rowsPerGroup },
    rowsPerGroup,
    rowLaneAxis,
  };
}

/** A team of threads takes each row, in one pass for each depth of reductions and one for the stores. */
class RowShader {
  readonly shader: Shader;
  private readonly kernel: Kernel;
  private readonly layout: Layout;
  private readonly subgroupSize: number;
  private readonly row: Point;
  /** The thread's place in its team. */
  private readonly member: string;
  /** The last workgroup may have teams to spare. They repeat the last row, as barriers need them, and store nothing. */
  private readonly isReal: string;

  constructor(kernel: Kernel, context: Context, layout: Layout) {
    const { outer, team, rowsPerGroup, rowLaneAxis } = layout;
    const shader = new Shader(context, team.size * rowsPerGroup);
    this.shader = shader;
    this.kernel = kernel;
    this.layout = layout;
    this.subgroupSize = context.target.subgroupSize;
    const lanes = lanesOn(rowLaneAxis);
    const place = team.spacing === 1 ? `thread / ${team.size}` : `thread % ${rowsPerGroup}`;
    const wanted = shader.let(`(group * ${rowsPerGroup} + ${place}) * ${lanes}`);
    const index = shader.let(`min(${wanted}, ${shader.size(countOver(kernel, outer) - lanes)})`);
    this.member = shader.let(`(thread / ${team.spacing}) % ${team.size}`);
    this.isReal = shader.let(`${wanted} == ${index}`);
    this.row = new Point(shader, kernel, unravel(shader, kernel, outer, index), rowLaneAxis);
  }

  compute(): void {
    const { shader, kernel, row } = this;
    const { terms, stores, outerRank } = kernel;
    const depths = reductionDepths(terms);
    const isPerRow = axesOfTerms(kernel).map((axes) => [...axes].every((axis) => axis < outerRank));
    for (let depth = 0; depth <= Math.max(...depths); depth++) {
      const ids = range(terms.length).filter((id) => depths[id] === depth);
      if (depth > 0) this.reduce(ids.filter((id) => terms[id]!.kind === "reduce"));
      for (const id of ids) if (isPerRow[id]) row.value(id);
    }
    const [once, everywhere] = [
      stores.filter((store) => store.oncePerRow),
      stores.filter((store) => !store.oncePerRow),
    ];
    shader.if(this.isReal, () => {
      shader.if(`${this.member} == 0`, () => {
        for (const store of once) row.within(row.coordinates).store(store);
      });
      if (everywhere.length === 0) return;
      this.walk((point) => {
        for (const store of everywhere) point.store(store);
      });
    });
  }

  private walk(visit: (point: Point) => void): void {
    const { shader, kernel, row } = this;
    const { team, innerLaneAxis } = this.layout;
    const [inner, lanes] = [innerAxes(kernel), lanesOn(innerLaneAxis)];
    shader.loop(`${this.member} * ${lanes}`, shader.size(countOver(kernel, inner)), team.size * lanes, (index) =>
      visit(row.within(unravel(shader, kernel, inner, index, row.coordinates), innerLaneAxis)),
    );
  }

  private reduce(ids: readonly number[]): void {
    const { shader, layout } = this;
    const folds = ids.map((id) => {
      const term = this.kernel.terms[id] as Term & { kind: "reduce" };
      const [{ reduction }, dtype] = [term, accumulatorType(term.dtype)];
      const identity = shader.literal(dtype, combiner(reduction, dtype).identity);
      return { id, term, reduction, dtype, totals: range(lanesOn(layout.rowLaneAxis)).map(() => shader.var(identity)) };
    });
    this.walk((point) => {
      for (const { term, reduction, dtype, totals } of folds) {
        const value = point.value(term.operands[0]!);
        const join = (a: string, b: string) => shader.let(combine(reduction, dtype, a, b));
        const pair = (first: number) => join(laneOf(value, first), laneOf(value, first + 1));
        const parts = layout.innerLaneAxis === undefined ? value : [join(pair(0), pair(2))];
        for (const [lane, total] of totals.entries()) shader.line(`${total} = ${join(total, laneOf(parts, lane))};`);
      }
    });
    for (const fold of folds) {
      const totals = foldTeam(shader, layout.team, this.subgroupSize, fold, fold.totals);
      const values = totals.map((total) => shader.let(cast(fold.dtype, fold.term.dtype, total)));
      this.row.define(fold.id, values);
    }
  }
}

export function scheduleRow(kernel: Kernel, context: Context): Step[] {
  const layout = chooseLayout(kernel);
  const inner = innerAxes(kernel);
  const groups = Math.ceil(countOver(kernel, layout.outer) / lanesOn(layout.rowLaneAxis) / layout.rowsPerGroup);
  const [length, stride] = [countOver(kernel, inner), layout.team.size * lanesOn(layout.innerLaneAxis)];
  const mostSteps = groups < BUSY_GROUPS ? MOST_STEPS_IF_IDLE : MOST_STEPS;
  if (length > mostSteps * stride) {
    const axis = inner.reduce((best, next) => (kernel.extents[next]! > kernel.extents[best]! ? next : best));
    const others = length / kernel.extents[axis]!;
    const steps = groups < BUSY_GROUPS ? STEPS_AFTER_SPLIT : MOST_STEPS;
    const chunk = Math.max(Math.floor((steps * stride) / others), 1);
    return splitRows(kernel, axis, chunk, context.temporary).flatMap((part) => context.schedule(part));
  }
  const rows = new RowShader(kernel, context, layout);
  rows.compute();
  return [rows.shader.finish(groups)];
}
