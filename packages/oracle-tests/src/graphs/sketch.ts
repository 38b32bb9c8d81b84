import {
  bindOp,
  type Dim,
  type DType,
  dims,
  Graph,
  infer,
  isFloat,
  isInteger,
  type Op,
  type Scalar,
  ShapeError,
  type StoredTensor,
  sameDims,
  shape,
  toHost,
  type Value,
} from "@rlx/ir";
import { tabulate } from "../elements.ts";
import type { Random } from "../random.ts";
import { elementSource, type Flavour } from "./data.ts";
import { drawScale, drawSize, type Scale } from "./sizes.ts";

export interface SketchOptions {
  readonly dtypes: readonly DType[];
  /** Caps each size that is drawn, which makes a smaller graph of much the same form. */
  readonly largestSize: number;
}

/** Gives the function that draws the elements of an input, for one run. */
export type Filler = (random: Random, sizes: ReadonlyMap<string, number>, count: number) => () => Scalar;

/** Makes new values out of `x`. It may throw a `ShapeError` where they do not fit, and is then passed over. */
export type Move = (g: Sketch, x: Value) => Value | readonly Value[];

export type Moves = Readonly<Record<string, readonly [weight: number, move: Move]>>;

export const isNumeric = (dtype: DType): boolean => dtype !== "bool";

/** A random graph under construction. It knows the sizes of its runs, and refuses an op that one of them cannot take. */
export class Sketch extends Graph {
  random: Random;
  readonly scale: Scale;
  readonly flavour: Flavour;
  readonly runs: { sizes: Map<string, number>; feeds: Map<string, StoredTensor> }[];
  /** The values that later moves may use, oldest first. */
  readonly pool: Value[] = [];
  private readonly options: SketchOptions;
  private readonly favouriteDType: DType;
  /** The sizes drawn so far. Drawing them again makes shapes meet. */
  private readonly palette: Dim[] = [];

  constructor(name: string, random: Random, options: SketchOptions) {
    super(name);
    this.random = random;
    this.options = options;
    this.scale = drawScale(random);
    this.flavour = random.oneOf(["grid", "grid", "grid", "grid", "smooth", "smooth", "smooth", "wild"]);
    this.favouriteDType = random.chance(0.55) ? "f32" : random.oneOf(options.dtypes);
    const symbols = random.chance(0.25) ? ["n", "m"].slice(0, random.integer(1, 2)) : [];
    const runCount = symbols.length > 0 ? 3 : random.oneOf([1, 1, 1, 2]);
    this.runs = Array.from({ length: runCount }, () => ({ sizes: new Map(), feeds: new Map() }));
    for (const symbol of symbols) this.declareSymbol(symbol);
  }

  override opAll(op: Op, inputs: readonly Value[]): Value[] {
    for (const { sizes } of this.runs) {
      const operands = inputs.map((x) => shape(this.sizesIn(x.shape.dims, sizes), x.shape.dtype));
      const results = infer(bindOp(op, sizes), operands);
      if (results.some(({ numElements }) => numElements! > 2 * this.scale.mostElements)) {
        throw new ShapeError("the result is too large for this scale");
      }
    }
    return super.opAll(op, inputs);
  }

  /** The least and the most that a size, or a product of sizes, comes to in any run. */
  least(...factors: readonly Dim[]): number {
    return Math.min(...this.runs.map(({ sizes }) => dims.evaluate(dims.product(factors), sizes)));
  }

  most(...factors: readonly Dim[]): number {
    return Math.max(...this.runs.map(({ sizes }) => dims.evaluate(dims.product(factors), sizes)));
  }

  /** A number from 1 up that keeps a tensor within the scale, beside its other sizes. */
  fixedSize(beside: readonly Dim[] = [], most = Infinity): number {
    const size = drawSize(this.random, this.scale, Math.min(most, this.roomBeside(beside)));
    return Math.min(size, this.options.largestSize);
  }

  /** The same, but it may be a symbol or 0. */
  size(beside: readonly Dim[] = [], most = Infinity): Dim {
    const known = this.palette.filter((size) => this.most(size) <= Math.min(most, this.roomBeside(beside)));
    if (known.length > 0 && this.random.chance(0.35)) return this.random.oneOf(known);
    if (this.random.chance(0.012)) return 0;
    this.palette.push(this.fixedSize(beside, most));
    return this.palette.at(-1)!;
  }

  sizes(rank: number, beside: readonly Dim[] = []): Dim[] {
    const drawn: Dim[] = [];
    while (drawn.length < rank) drawn.push(this.size([...beside, ...drawn]));
    return this.random.shuffled(drawn);
  }

  axis(x: Value): number {
    if (x.shape.rank === 0) throw new ShapeError("a scalar has no axis");
    return this.random.chance(0.3) ? x.shape.rank - 1 : this.random.integer(0, x.shape.rank - 1);
  }

  /** One axis or more, sorted. */
  axes(x: Value): number[] {
    const first = this.axis(x);
    return [...x.shape.dims.keys()].filter((axis) => axis === first || this.random.chance(0.25));
  }

  dtype(accepts: (dtype: DType) => boolean = () => true): DType {
    if (accepts(this.favouriteDType) && this.random.chance(0.7)) return this.favouriteDType;
    return this.random.oneOf(this.options.dtypes.filter(accepts));
  }

  /** `x`, cast if its dtype will not do. */
  as(x: Value, accepts: (dtype: DType) => boolean): Value {
    return accepts(x.shape.dtype) ? x : this.cast(x, this.dtype(accepts));
  }

  /** `x` as floats of a modest size, which keep the ops that follow well conditioned. */
  floats(x: Value): Value {
    const isWide = isInteger(x.shape.dtype) && this.random.chance(0.9);
    return this.as(isWide ? this.rem(x, this.like(x, 5)) : x, isFloat);
  }

  /** `x` with its rounding errors mostly rounded away, for an op that a small error could change by much. */
  steadied(x: Value): Value {
    const isExact = !isFloat(x.shape.dtype) || this.node(x).inputs.length === 0;
    return isExact ? x : this.round(this.mul(x, this.like(x, Math.E)));
  }

  /** A new input, param or constant. */
  source(sizes: readonly Dim[], dtype: DType, filler?: Filler): Value {
    const random = this.random.fork();
    const fill: Filler = filler ?? ((own, _, count) => elementSource(own, dtype, this.flavour, count));
    const draw = (bound: ReadonlyMap<string, number>) =>
      tabulate(dtype, this.sizesIn(sizes, bound), fill(random, bound, this.most(...sizes)));
    // A filler may depend on the run's sizes.
    const canLast = sizes.every((size) => typeof size === "number") && (!filler || this.runs[0]!.sizes.size === 0);
    const kind = canLast ? random.oneOf(["input", "input", "input", "param", "param", "constant"]) : "input";
    if (this.most(...sizes) > 2 * this.scale.mostElements) throw new ShapeError("the source is too large");
    const lasting = kind === "input" ? undefined : draw(this.runs[0]!.sizes);
    if (kind === "constant") return this.constant(toHost(lasting!));
    const name = `${kind[0]}${this.valueCount}`;
    const value = this.op({ kind, name, shape: shape(sizes, dtype) }, []);
    for (const run of this.runs) run.feeds.set(name, lasting ?? draw(run.sizes));
    return value;
  }

  /** New data, which is often transposed, reversed, strided or broadcast in memory. */
  fresh(sizes: readonly Dim[], dtype: DType, filler?: Filler): Value {
    const { random } = this;
    if (sizes.length === 0 || random.chance(0.6)) return this.source(sizes, dtype, filler);
    const axis = random.integer(0, sizes.length - 1);
    const layout = random.oneOf([
      "transposed",
      "transposed",
      "transposed",
      "reversed",
      "strided",
      "offset",
      "broadcast",
    ]);
    const inner = (own: readonly Dim[]) => this.fresh(own, dtype, filler);
    if (layout === "reversed") return this.reverse(inner(sizes), axis);
    if (layout === "broadcast") return this.expand(inner(sizes.with(axis, 1)), sizes);
    if (layout === "offset")
      return this.narrow(inner(sizes.with(axis, dims.add(sizes[axis]!, 1))), axis, 1, sizes[axis]!);
    if (layout === "strided") {
      const [starts, steps] = [sizes.map(() => 0), sizes.map(() => 1).with(axis, 2)];
      return this.slice(inner(sizes.with(axis, dims.mul(sizes[axis]!, 2))), starts, sizes, steps);
    }
    const order = random.shuffled(sizes.keys());
    const permutation = order.map((_, own) => order.indexOf(own));
    return this.transpose(inner(order.map((own) => sizes[own]!)), permutation);
  }

  /** A value with these dims: one that the graph has already, if it can be reshaped to them, or new data. */
  operand(sizes: readonly Dim[], dtype: DType): Value {
    const count = dims.product(sizes);
    const fitting = this.pool.filter((x) => dims.equal(dims.product(x.shape.dims), count));
    if (fitting.length === 0 || this.random.chance(0.35)) return this.fresh(sizes, dtype);
    const x = this.random.oneOf(fitting);
    const cast = this.cast(isFloat(dtype) ? this.floats(x) : x, dtype);
    return sameDims(x.shape.dims, sizes) ? cast : this.reshape(cast, sizes);
  }

  /** Dims that broadcast to these. */
  broadcastable(sizes: readonly Dim[]): readonly Dim[] {
    if (this.random.chance(0.45)) return sizes;
    const kept = sizes.slice(this.random.chance(0.5) ? 0 : this.random.integer(0, sizes.length));
    return kept.map((size) => (this.random.chance(0.4) ? 1 : size));
  }

  /** A literal, or a value that broadcasts to `x`. */
  partner(x: Value, dtype = x.shape.dtype): Value {
    if (this.random.chance(0.8)) return this.operand(this.broadcastable(x.shape.dims), dtype);
    const draw = elementSource(this.random, dtype, this.flavour, 1);
    return this.constant(this.random.chance(0.4) ? this.random.integer(0, 1) : draw(), dtype);
  }

  private declareSymbol(symbol: string): void {
    for (const { sizes } of this.runs) {
      const size = this.fixedSize([], Math.sqrt(this.scale.mostElements) * 2);
      sizes.set(symbol, this.random.oneOf([0, 1, 1, ...Array<number>(9).fill(size)]));
    }
    this.palette.push(symbol, symbol, symbol);
    this.pool.push(this.source([symbol], this.dtype()));
  }

  private roomBeside(sizes: readonly Dim[]): number {
    return sizes.reduce<number>((room, size) => room / Math.max(this.most(size), 1), this.scale.mostElements);
  }

  private sizesIn(sizes: readonly Dim[], bound: ReadonlyMap<string, number>): number[] {
    return sizes.map((size) => dims.evaluate(size, bound));
  }
}
