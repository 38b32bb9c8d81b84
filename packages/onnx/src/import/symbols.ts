import { type Dim, dims, ShapeError } from "@rlx/ir";
import { type Comparison, type Importing, Question } from "./steps.ts";

/** A limit this high is an exporter's way to write "no limit". */
const UNLIKELY_SIZE = 10 ** 6;

/** What one import knows about symbolic sizes. Whatever it cannot prove it asks, so each run checks it. */
export class Symbols {
  /** The symbols that still stand for any size. */
  open: string[];
  /** The sizes of the others. */
  readonly pinned: Map<string, number> = new Map();
  /** How often symbols have been pinned. */
  epoch = 0;
  /** How many symbols the host has given sizes to. */
  madeCount = 0;
  /** Whether sizes from the host are pinned as they come. */
  isExact = false;
  private readonly fromData = new Set<string>();
  private readonly answers = new Map<string, boolean>();
  private readonly minima = new Map<string, string>();

  constructor(declared: readonly string[]) {
    this.open = [...new Set(declared)];
  }

  /** A symbol for a size that data decides. It counts once `admit` has it. */
  fresh(): string {
    let symbol = `?${this.fromData.size}`;
    while (this.open.includes(symbol) || this.pinned.has(symbol)) symbol += "'";
    this.fromData.add(symbol);
    return symbol;
  }

  /** Takes in the symbols of what the host has computed. */
  *admit(symbols: readonly string[]): Importing<void> {
    const added = [...new Set(symbols)].filter((symbol) => !this.open.includes(symbol));
    this.madeCount += added.length;
    this.open = [...this.open, ...added];
    if (this.isExact && added.length > 0) yield* this.pin();
  }

  /** Makes the rest of the import one for the sizes of this run alone. */
  *pin(): Importing<void> {
    const sizes = (yield { kind: "pin", symbols: this.open }) as readonly number[];
    for (const [n, symbol] of this.open.entries()) this.pinned.set(symbol, sizes[n]!);
    this.open = [];
    this.epoch++;
  }

  /** A size as a number. Like any shape error among symbols, the one for a symbolic size leads to `pin`. */
  fixed(size: Dim): number {
    if (typeof size === "number") return size;
    throw new ShapeError(`the size ${dims.format(size)} must be a number`);
  }

  atMost(left: Dim, right: Dim, likely = true): boolean {
    return this.provedAtMost(left, right) ?? this.ask({ kind: "compare", relation: "atMost", left, right, likely });
  }

  equal(left: Dim, right: Dim, likely = true): boolean {
    if (dims.equal(left, right)) return true;
    if (this.provedAtMost(left, right) === false || this.provedAtMost(right, left) === false) return false;
    // Such as n and 2n, which meet only where a symbol is 0.
    const isDegenerate = left !== 0 && right !== 0 && (dims.atMost(left, right) || dims.atMost(right, left));
    return this.ask({ kind: "compare", relation: "equal", left, right, likely: likely && !isDegenerate });
  }

  /** The lesser size, which is likely to be the first. */
  min(left: Dim, right: Dim): Dim {
    if (this.provedAtMost(left, right)) return left;
    if (this.provedAtMost(right, left)) return right;
    // Sizes from data fall on either side from run to run, and many comparisons would make countless variants.
    const isFromData = [left, right].flatMap(dims.symbols).some((symbol) => this.fromData.has(symbol));
    if (isFromData && dims.atMost(0, left) && dims.atMost(0, right)) return this.least(left, right);
    return this.atMost(left, right, typeof left !== "number" || left < UNLIKELY_SIZE) ? left : right;
  }

  /** The greater size, which is likely to be the first. */
  max(left: Dim, right: Dim): Dim {
    return dims.sub(dims.add(left, right), this.min(right, left));
  }

  /** The size that two sizes broadcast to, or the first if they do not. */
  broadcast(left: Dim, right: Dim): Dim {
    if (left === 1 || right === 1) return left === 1 ? right : left;
    if (this.equal(left, right)) return typeof right === "number" ? right : left;
    return this.equal(left, 1) ? right : left;
  }

  private provedAtMost(left: Dim, right: Dim): boolean | undefined {
    if (dims.atMost(left, right)) return true;
    if (dims.atMost(dims.add(right, 1), left)) return false;
    return this.answers.get(keyOf("atMost", left, right));
  }

  private ask(comparison: Comparison): boolean {
    const { answers } = this;
    const key = keyOf(comparison.relation, comparison.left, comparison.right);
    if (answers.has(key)) return answers.get(key)!;
    throw new Question(function* () {
      answers.set(key, (yield comparison) as boolean);
    });
  }

  private least(left: Dim, right: Dim): Dim {
    const key = [left, right].map(dims.format).sort().join();
    if (this.minima.has(key)) return this.minima.get(key)!;
    throw new Question(() => this.define(key, left, right));
  }

  private *define(key: string, left: Dim, right: Dim): Importing<void> {
    const symbol = this.fresh();
    yield { kind: "least", symbol, left, right };
    this.open = [...this.open, symbol];
    this.minima.set(key, symbol);
    for (const bound of [left, right]) this.answers.set(keyOf("atMost", symbol, bound), true);
  }
}

const keyOf = (relation: Comparison["relation"], left: Dim, right: Dim): string =>
  `${relation} ${dims.format(dims.sub(right, left))}`;
