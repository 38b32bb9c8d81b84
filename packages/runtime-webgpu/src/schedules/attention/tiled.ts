import type { Access } from "@rlx/runtime";
import { type Dispatch, Shader } from "../../wgsl/shader.ts";
import { type Coordinates, divide, movesInQuads, outerAxes, range, unravel } from "../axes.ts";
import type { Context } from "../context.ts";
import { multiplyPanels, type Panel, PanelLoader } from "../panel.ts";
import { type Attention, LOWEST, normalized, Scores, weight } from "./scores.ts";

/** A workgroup has 8 by 8 threads with 4 by 4 scores each. Its three panels and its peaks take 13 KiB. */
const [SIDE, ACROSS] = [32, 8];

/** A thread keeps four quads of outputs for each panel of values. Wider values take more workgroups. */
const MOST_VALUE_PANELS = 4;

const WEIGHTS: Panel = { array: "weights", type: "f32", width: SIDE, depth: SIDE, quadsAlongDepth: true };

const quadOf = (lane: (i: number) => string): string => `vec4(${range(4).map(lane).join(", ")})`;

/** A block of queries against all their keys, with a softmax that is corrected as each block of keys comes. */
class QueryBlock {
  readonly shader: Shader;
  readonly groups: number;
  private readonly attention: Attention;
  private readonly batch: Coordinates;
  private readonly scores: Scores;
  /** The block's first query, and the first value column of each of its panels. */
  private readonly firstQuery: string;
  private readonly firstColumns: readonly string[];
  /** The thread's quad of queries, and its quad of keys or of value columns. */
  private readonly down: string;
  private readonly across: string;

  constructor(attention: Attention, context: Context) {
    const { kernel, sizes } = attention;
    const shader = new Shader(context, ACROSS * ACROSS);
    const panels = Math.min(Math.ceil(sizes.valueDepth / SIDE), MOST_VALUE_PANELS);
    const [queryBlocks, valueBlocks] = [Math.ceil(sizes.queries / SIDE), Math.ceil(sizes.valueDepth / SIDE / panels)];
    const [rest, valueBlock] = divide(shader, "group", shader.size(valueBlocks));
    const [batch, queryBlock] = divide(shader, rest, shader.size(queryBlocks));
    this.shader = shader;
    this.groups = sizes.batch * queryBlocks * valueBlocks;
    this.attention = attention;
    this.batch = unravel(shader, kernel, outerAxes(kernel), batch);
    this.scores = new Scores(shader, attention, this.batch);
    this.firstQuery = shader.let(`${queryBlock} * ${SIDE}`);
    this.firstColumns = range(panels).map((panel) => shader.let(`(${valueBlock} * ${panels} + ${panel}) * ${SIDE}`));
    [this.down, this.across] = divide(shader, "thread", String(ACROSS));
  }

  compute(): void {
    const { shader, down, across } = this;
    const { axes, accesses, sizes } = this.attention;
    const queries = this.loader("queries", accesses.q, axes.query, axes.depth);
    const keys = this.loader("keysOrValues", accesses.k, axes.key, axes.depth);
    const values = this.loader("keysOrValues", accesses.v, axes.valueDepth, axes.key);
    const fetchQueries = queries.aim(this.firstQuery);
    const fetchValues = this.firstColumns.map((column) => values.aim(column));
    const zeros = () => range(4).map(() => [shader.var("vec4f()")]);
    const outputs = this.firstColumns.map(zeros);
    // A lane for each of the thread's queries. Its total covers only its own keys.
    const [peak, total] = [shader.var(`vec4(${LOWEST})`), shader.var("vec4f()")];
    const [start, end] = this.scores.keysSeenBy(this.firstQuery, SIDE);
    const depth = shader.size(sizes.depth);

    shader.loop(`${start} & ${-SIDE}`, end, SIDE, (firstKey) => {
      const [fetchKeys, dots] = [keys.aim(firstKey), zeros()];
      shader.loop(0, depth, SIDE, (level) => {
        queries.put(fetchQueries(level, depth));
        keys.put(fetchKeys(level, depth));
        shader.barrier();
        multiplyPanels(shader, { panel: queries.panel, blocks: [down] }, { panel: keys.panel, blocks: [across] }, dots);
        shader.barrier();
      });
      const shrink = this.exponentiate(dots.flat(), firstKey, peak, total);
      for (const [panel, sums] of outputs.entries()) {
        for (const [i, [sum]] of sums.entries()) shader.line(`${sum} *= ${shrink}[${i}];`);
        values.put(fetchValues[panel]!(firstKey, end));
        shader.barrier();
        multiplyPanels(shader, { panel: WEIGHTS, blocks: [down] }, { panel: values.panel, blocks: [across] }, sums);
        shader.barrier();
      }
    });
    const totals = this.foldAcross(total, (a, b) => `${a} + ${b}`);
    for (const [panel, sums] of outputs.entries()) this.store(sums.flat(), this.firstColumns[panel]!, totals);
  }

  private loader(array: string, access: Access, free: number, depth: number): PanelLoader {
    const matrix = { access, batch: this.batch, free: [free], depth: [depth] };
    return new PanelLoader(this.shader, this.attention.kernel, matrix, { ...WEIGHTS, array });
  }

  private query(i: number): string {
    return `(${this.firstQuery} + 4 * ${this.down} + ${i})`;
  }

  /** Combines a quad over the threads that share its queries. */
  private foldAcross(own: string, join: (a: string, b: string) => string): string {
    const { shader } = this;
    const table = shader.workgroupArray("folded", "vec4f", shader.threads);
    shader.line(`${table}[thread] = ${own};`);
    shader.barrier();
    return shader.let(
      range(ACROSS)
        .map((i) => `${table}[${this.down} * ${ACROSS} + ${i}]`)
        .reduce((a, b) => join(a, b)),
    );
  }

  /** Writes the block's weights, and returns the factors by which each query's earlier ones shrink. */
  private exponentiate(dots: readonly string[], firstKey: string, peak: string, total: string): string {
    const { shader, down, across } = this;
    const scores = dots.map((dot, i) =>
      range(4).map((j) => this.scores.score(`${dot}[${j}]`, this.query(i), `(${firstKey} + 4 * ${across} + ${j})`)),
    );
    const greater = (a: string, b: string) => `max(${a}, ${b})`;
    const raised = this.foldAcross(
      quadOf((i) => scores[i]!.reduce(greater, `${peak}[${i}]`)),
      greater,
    );
    const shrink = shader.let(quadOf((i) => weight(`${peak}[${i}]`, `${raised}[${i}]`)));
    const weights = scores.map((row, i) => shader.let(quadOf((j) => weight(row[j]!, `${raised}[${i}]`))));
    shader.workgroupArray(WEIGHTS.array, "vec4f", (SIDE * SIDE) / 4);
    for (const [i, quad] of weights.entries())
      shader.line(`${WEIGHTS.array}[${across} * ${SIDE} + ${i * ACROSS} + ${down}] = ${quad};`);
    shader.line(`${total} = ${total} * ${shrink} + ${quadOf((i) => `dot(${weights[i]}, vec4(1.0))`)};`);
    shader.line(`${peak} = ${raised};`);
    return shrink;
  }

  private store(sums: readonly string[], firstColumn: string, totals: string): void {
    const { shader } = this;
    const { kernel, axes, sizes, accesses } = this.attention;
    const memory = shader.memory(accesses.output.buffer);
    const inQuads = movesInQuads(kernel, accesses.output, axes.valueDepth);
    const [height, width] = [shader.size(sizes.queries), shader.size(sizes.valueDepth)];
    for (const [i, sum] of sums.entries()) {
      const output = (j: number) => normalized(this.attention, `${sum}[${j}]`, `${totals}[${i}]`);
      for (const j of range(inQuads ? 1 : 4)) {
        const column = `(${firstColumn} + 4 * ${this.across} + ${j})`;
        shader.if(`(${this.query(i)} < ${height}) & (${column} < ${width})`, () => {
          const place = this.scores.place(accesses.output, [
            [axes.query, this.query(i)],
            [axes.valueDepth, column],
          ]);
          shader.line(
            `${inQuads ? memory.call("storeQuad", place, quadOf(output)) : memory.call("store", place, output(j))};`,
          );
        });
      }
    }
  }
}

export function tiledAttention(attention: Attention, context: Context): Dispatch {
  const block = new QueryBlock(attention, context);
  block.compute();
  return block.shader.finish(block.groups);
}
