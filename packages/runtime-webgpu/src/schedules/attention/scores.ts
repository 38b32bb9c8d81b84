import type { DType } from "@rlx/ir";
import type { Access, Kernel, Term } from "@rlx/runtime";
import type { Shader } from "../../wgsl/shader.ts";
import { fit } from "../../wgsl/values.ts";
import { accessOf, type Coordinates, countOver, outerAxes, range, valueAt } from "../axes.ts";

/** The running peak starts at the lowest finite float, so that a hidden key's weight is 0 and never NaN. */
export const LOWEST = "-0x1.fffffep127f";

/** The parts of an attention kernel, by name. */
export interface Attention {
  readonly kernel: Kernel;
  readonly term: Term & { kind: "attention" };
  readonly dtype: DType;
  readonly axes: Record<"query" | "key" | "depth" | "valueDepth", number>;
  readonly sizes: Record<"batch" | "queries" | "keys" | "depth" | "valueDepth", number>;
  readonly accesses: Record<"q" | "k" | "v" | "output", Access>;
}

export function asAttention(kernel: Kernel): Attention {
  const term = kernel.terms.at(-1) as Attention["term"];
  const [query, key, depthAxis, valueAxis] = range(4, kernel.outerRank) as [number, number, number, number];
  const [queries, keys, depth, valueDepth] = kernel.extents.slice(kernel.outerRank) as [number, number, number, number];
  const [q, k, v] = term.operands.map((operand) => accessOf(kernel, operand)) as [Access, Access, Access];
  return {
    kernel,
    term,
    dtype: term.dtype,
    axes: { query, key, depth: depthAxis, valueDepth: valueAxis },
    sizes: { batch: countOver(kernel, outerAxes(kernel)), queries, keys, depth, valueDepth },
    accesses: { q, k, v, output: kernel.stores[0]!.access },
  };
}

/** Which keys the queries of one batch element see, and what their scores are. */
export class Scores {
  private readonly shader: Shader;
  private readonly attention: Attention;
  private readonly batch: Coordinates;
  private readonly scale: string;
  private readonly window: string | undefined;
  private readonly keyCount: string;
  /** What to add to a query's number for its place among the keys. */
  private readonly lag: string;

  constructor(shader: Shader, attention: Attention, batch: Coordinates) {
    const { kernel, term, sizes } = attention;
    this.shader = shader;
    this.attention = attention;
    this.batch = batch;
    this.scale = shader.let(shader.literal("f32", term.scale));
    this.window =
      term.window === undefined ? undefined : shader.size(Math.min(term.window, sizes.keys + sizes.queries));
    const keys = shader.size(sizes.keys);
    const given = term.hasKeyLength && this.load(accessOf(kernel, term.operands.at(-1)!), []);
    this.keyCount = shader.let(given ? `clamp(${given}, 0, ${keys})` : keys);
    this.lag = shader.let(`${this.keyCount} - ${shader.size(sizes.queries)}`);
  }

  /** The place of an element of this batch element, at some coordinates along the inner axes. */
  place(access: Access, along: readonly (readonly [axis: number, at: string])[]): string {
    return valueAt(this.shader, access, new Map([...this.batch, ...along]));
  }

  load(access: Access, along: readonly (readonly [axis: number, at: string])[]): string {
    return this.shader.memory(access.buffer).call("load", this.place(access, along));
  }

  /** The first key that a run of queries can see, and the one after the last. */
  keysSeenBy(first: string, count: number): [start: string, end: string] {
    const { shader, window, lag, keyCount } = this;
    const start = window ? `max(${first} + ${lag} - ${window}, 0)` : "0";
    const end = this.attention.term.causal ? `min(${first} + ${count} + ${lag}, ${keyCount})` : keyCount;
    return [shader.let(start), shader.let(end)];
  }

  /** Scales and masks a dot product. The query and the key may be past the end. */
  score(dot: string, query: string, key: string): string {
    const { shader, window } = this;
    const { kernel, term, axes, sizes } = this.attention;
    const lead = shader.let(`${query} + ${this.lag} - ${key}`);
    const conditions = [`(${key} < ${this.keyCount})`];
    if (term.causal) conditions.push(`(${lead} >= 0)`);
    if (window) conditions.push(`(${lead} <= ${window})`);
    let score = `opaque(${dot} * ${this.scale})`;
    if (term.hasMask) {
      const mask = this.load(accessOf(kernel, term.operands[3]!), [
        [axes.query, `min(${query}, ${shader.size(sizes.queries - 1)})`],
        [axes.key, `min(${key}, ${shader.size(sizes.keys - 1)})`],
      ]);
      if (kernel.terms[term.operands[3]!]!.dtype === "bool") conditions.push(`(${mask} != 0u)`);
      else score = `${score} + ${mask}`;
    }
    return shader.let(`real(select(0xff800000u, bits(${score}), ${conditions.join(" & ")}))`);
  }
}

/** How much a weight shrinks when the peak rises from `score` to `peak`. */
export const weight = (score: string, peak: string): string => `softmaxWeight(${score} - opaque(${peak}))`;

/** An element of the result, in its dtype. A row in which no key counts gives zeros, unless the kernel asks for NaN. */
export function normalized({ term, sizes, dtype }: Attention, sum: string, total: string): string {
  const ifEmpty = term.emptyRowsAreNaN && sizes.keys > 0 ? "notANumber()" : "0.0";
  return fit(dtype, `select(${sum} / ${total}, ${ifEmpty}, magnitude(${total}) == 0u)`);
}
