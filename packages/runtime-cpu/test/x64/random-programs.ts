import type { Engine } from "../../src/engine.ts";
import { at, type Counter, is } from "../../src/vector/assembler.ts";
import type { Builder, Variable, Vector } from "../../src/vector/builder.ts";
import type { Condition, Register, WordOperation } from "../../src/vector/program.ts";
import { type Checks, expectSame, lanesOf, load, opaque, Random, run, times } from "../vector/harness.ts";
import { CONDITIONS } from "../vector/words.ts";

/** What holds a value in the IR, and how the JavaScript twin of the program finds it. */
interface Twin<Held, Value> {
  readonly held: Held;
  value: Value;
}

type WordTwin = Twin<Register, number>;
type VectorTwin = Twin<Vector, number[]>;
type Kind = "i32" | "f32";

interface Scope {
  readonly words: WordTwin[];
  readonly counters: WordTwin[];
  readonly vectors: Record<Kind, VectorTwin[]>;
  readonly variables: Record<Kind, VectorTwin[]>;
}

/** Words stay below this, so that they can be added up to make addresses. */
const WORD_LIMIT = 256;
export const MEMORY_CELLS = 2048;

const WORD_OPERATIONS: Partial<Record<WordOperation, (a: number, b: number) => number>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => Math.floor(a / b),
  rem: (a, b) => a % b,
  min: Math.min,
  max: Math.max,
  xor: (a, b) => a ^ b,
  shl: (a, b) => a << b,
};
const INTEGER_OPERATIONS = {
  add: (a: number, b: number) => (a + b) | 0,
  sub: (a: number, b: number) => (a - b) | 0,
  andNot: (a: number, b: number) => a & ~b,
  xor: (a: number, b: number) => a ^ b,
  max: Math.max,
  mul: Math.imul,
};

/**
 * Writes a random program, aimed at the register allocator, together with a twin in JavaScript: values that outnumber
 * the registers and cross nested loops and branches, loads that race with stores, and fixed-register instructions.
 */
export class RandomProgram {
  /** What the twin has made of the memory at the program's first parameter. */
  readonly cells: Int32Array;
  private readonly k: Builder;
  private readonly random: Random;
  private readonly callee: number;
  private steps: (() => void)[] = [];
  private scope: Scope = { words: [], counters: [], vectors: { i32: [], f32: [] }, variables: { i32: [], f32: [] } };

  /** `callee` is the handle of a program that does nothing visible. */
  constructor(k: Builder, seed: number, cells: Int32Array, callee: number) {
    this.k = k;
    this.random = new Random(seed);
    this.cells = cells;
    this.callee = callee;
  }

  /** Writes the program, and returns its twin. */
  write(): () => void {
    const { k, random } = this;
    return this.block(random.pick([0, 2, 3, 4]), () => {
      for (let i = random.pick([1, 4, 12, 30]); i > 0; i--) {
        const initial = random.below(WORD_LIMIT);
        this.counter(this.word(opaque(k, initial), () => initial));
      }
      for (let i = random.pick([1, 3, 7, 14, 40]); i > 0; i--) {
        const loaded = this.load();
        this.variable("i32", loaded);
        this.variable("f32", this.toFloat(loaded));
      }
    });
  }

  private block(depth: number, start?: () => void): () => void {
    const { steps: outerSteps, scope: outer, random } = this;
    const copied = ({ i32, f32 }: Scope["vectors"]) => ({ i32: [...i32], f32: [...f32] });
    const steps: (() => void)[] = [];
    const scope = {
      words: [...outer.words],
      counters: [...outer.counters],
      vectors: copied(outer.vectors),
      variables: copied(outer.variables),
    };
    [this.steps, this.scope] = [steps, scope];
    start?.();
    for (let i = random.pick(depth === 0 ? [2, 10, 60] : [3, 6, 12]); i > 0; i--) {
      if (depth > 0 && random.below(4) === 0) this.control(depth - 1);
      else this.statement();
    }
    // The block's own values are observed last, which keeps them alive. A nested block lets some die early.
    const observed = <T>(all: T[], inherited: T[]) =>
      all.slice(inherited.length).filter(() => start || random.below(3));
    for (const word of observed(scope.words, outer.words)) this.observe(this.splat(word));
    for (const vector of observed(scope.vectors.i32, outer.vectors.i32)) this.observe(vector);
    for (const vector of observed(scope.vectors.f32, outer.vectors.f32)) this.observe(this.toInteger(vector));
    [this.steps, this.scope] = [outerSteps, outer];
    return () => {
      for (const step of steps) step();
    };
  }

  private control(depth: number): void {
    const { k, random } = this;
    const [a, b] = [random.pick(this.scope.words), random.pick(this.scope.words)];
    const blocks: (() => void)[] = [];
    const nested = (): void => void blocks.push(this.block(depth));
    if (random.below(2)) {
      const test = random.pick(Object.keys(CONDITIONS) as Condition["test"][]);
      k.if(is[test](a.held, b.held), nested, random.below(2) ? nested : undefined);
      this.steps.push(() => blocks[CONDITIONS[test](a.value, b.value) ? 0 : 1]?.());
      return;
    }
    const turns = k.word("and", a.held, 3);
    if (random.below(2)) k.repeat(turns, nested);
    else k.range(0, turns, 1, nested);
    this.steps.push(() => times(a.value & 3, blocks[0]!));
  }

  private statement(): void {
    const { k, random, scope } = this;
    const kind = random.pick(["i32", "f32"] as const);
    const variable = random.pick(scope.variables[kind]);
    random.pick<() => unknown>([
      () => this.calculate(random.pick(scope.words)),
      () => this.counter(random.pick(scope.words)),
      () => this.assignWord(random.pick(scope.counters), random.pick(scope.words)),
      () => this.updateCounter(random.pick(scope.counters)),
      () => this.firstLane(random.pick(scope.vectors.i32)),
      () => this.combine(kind, this.operand(kind)),
      () => this.combine(kind, this.operand(kind)),
      () => this.variable(kind, this.operand(kind)),
      () => this.assign(variable, this.operand(kind)),
      () => this.assign(variable, this.combine(kind, variable)),
      () => this.assign(variable, this.combine(kind, this.combine(kind, variable))),
      () => this.select(),
      () => this.load(),
      () => this.store(),
      () => this.gather(),
      () => random.below(4) || k.emit({ kind: "call", handle: this.wide(this.callee), args: [0, 0, 0, 0] }),
    ])();
  }

  // Words.

  private word(held: Register, compute: () => number): WordTwin {
    return this.define(this.scope.words, held, compute);
  }

  private counter(initial: WordTwin): void {
    this.scope.counters.push(this.word(this.k.counter(initial.held), () => initial.value));
  }

  private assignWord(counter: WordTwin, source: WordTwin): void {
    this.k.set(counter.held as Counter, source.held);
    this.copyLater(counter, source);
  }

  private updateCounter(counter: WordTwin): void {
    const { k, random } = this;
    const other = random.pick(this.scope.words);
    k.set(counter.held as Counter, k.word("xor", counter.held, other.held));
    this.steps.push(() => {
      counter.value ^= other.value;
    });
  }

  private calculate(left: WordTwin): void {
    const { k, random } = this;
    const operation = random.pick(Object.keys(WORD_OPERATIONS) as WordOperation[]);
    const [other, known] = [random.pick(this.scope.words), random.below(3) ? undefined : 1 + random.below(15)];
    const result = k.word(operation, left.held, known ?? k.word("or", k.word("and", other.held, 15), 1));
    const compute = () => WORD_OPERATIONS[operation]!(left.value, known ?? (other.value & 15) | 1) & (WORD_LIMIT - 1);
    this.word(k.inRegister(k.word("and", result, WORD_LIMIT - 1)), compute);
  }

  private firstLane(vector: VectorTwin): void {
    const { k } = this;
    const held = k.inRegister(k.word("and", k.firstLane(vector.held), WORD_LIMIT - 1));
    this.word(held, () => vector.value[0]! & (WORD_LIMIT - 1));
  }

  /** A word that is too large for an immediate. */
  private wide(value: number): Register {
    const { k } = this;
    return k.inRegister(k.plus(k.times(opaque(k, Math.floor(value / 2 ** 24)), 2 ** 24), value % 2 ** 24));
  }

  // Vectors. Those that join no list have exactly one reader.

  private vector(list: VectorTwin[], held: Vector, lane: (i: number) => number): VectorTwin {
    return this.define(list, held, () => times(this.k.lanes, lane));
  }

  private variable(kind: Kind, initial: VectorTwin): void {
    const { vectors, variables } = this.scope;
    variables[kind].push(this.vector(vectors[kind], this.k.variable(initial.held), (i) => initial.value[i]!));
  }

  private assign(variable: VectorTwin, source: VectorTwin): void {
    this.k.assign(variable.held as Variable, source.held);
    this.copyLater(variable, source);
  }

  private operand(kind: Kind): VectorTwin {
    const { k, random } = this;
    const choice = random.below(6);
    if (choice > 1) return random.pick(this.scope.vectors[kind]);
    if (choice === 1) return kind === "i32" ? this.load([]) : this.toFloat(this.load([]), []);
    const value = kind === "i32" ? random.pick([0, -1, random.int32()]) : random.below(16) / 16;
    return this.vector([], k.constant(kind, value), () => value);
  }

  private combine(kind: Kind, first: VectorTwin): VectorTwin {
    const { k, random } = this;
    const list = random.below(2) ? this.scope.vectors[kind] : [];
    const operands = times(kind === "i32" ? 1 : 2, () => this.operand(kind));
    operands.splice(random.below(operands.length + 1), 0, first);
    const [a, b, c] = operands as [VectorTwin, VectorTwin, VectorTwin];
    if (kind === "f32") {
      const held = k.multiplyAdd(a.held, b.held, c.held);
      return this.vector(list, held, (i) => fusedMultiplyAdd(a.value[i]!, b.value[i]!, c.value[i]!));
    }
    const operation = random.pick(Object.keys(INTEGER_OPERATIONS) as (keyof typeof INTEGER_OPERATIONS)[]);
    return this.vector(list, k.op(operation, a.held, b.held), (i) =>
      INTEGER_OPERATIONS[operation](a.value[i]!, b.value[i]!),
    );
  }

  private select(): void {
    const { k, random } = this;
    const kind = random.pick(["i32", "f32"] as const);
    const [a, b, c, d] = [this.operand(kind), this.operand(kind), this.operand("i32"), this.operand("i32")];
    const mask = this.vector([], k.compare("lt", a.held, b.held), (i) => (a.value[i]! < b.value[i]! ? -1 : 0));
    if (random.below(3) === 0) this.assign(random.pick(this.scope.variables.i32), this.operand("i32"));
    const held = k.select(mask.held, c.held, d.held);
    this.vector(this.scope.vectors.i32, held, (i) => (mask.value[i] ? c : d).value[i]!);
  }

  private splat(word: WordTwin): VectorTwin {
    return this.vector([], this.k.splat(word.held), () => word.value);
  }

  private toFloat(vector: VectorTwin, list = this.scope.vectors.f32): VectorTwin {
    const held = this.k.mul(this.k.convert(vector.held, "f32"), 2 ** -31);
    return this.vector(list, held, (i) => Math.fround(vector.value[i]!) * 2 ** -31);
  }

  /** The bits of a float, with one pattern for every NaN. */
  private toInteger(vector: VectorTwin): VectorTwin {
    const { k } = this;
    const held = k.reinterpret(k.select(k.compare("eq", vector.held, vector.held), vector.held, 0), "i32");
    const bits = (lane: number): number => (Number.isNaN(lane) ? 0 : new Int32Array(Float32Array.of(lane).buffer)[0]!);
    return this.vector([], held, (i) => bits(vector.value[i]!));
  }

  // Memory. The first vector of cells holds a checksum, and the rest is read and written at random.

  /** A random address with a stride, and the cell that each lane falls on. */
  private place() {
    const { k, random } = this;
    const [start, step] = [random.pick(this.scope.words), random.pick(this.scope.words)];
    const offset = k.lanes + random.below(WORD_LIMIT);
    const layout = random.pick(["adjacent", "adjacent", "adjacent", "single", "strided"] as const);
    const address = at(at(k.parameters[0], k.times(start.held, 4)), offset * 4);
    const stride = layout === "strided" ? k.word("and", step.held, 12) : layout === "single" ? 0 : undefined;
    const cellStride = (): number => ({ adjacent: 1, single: 0, strided: (step.value & 12) / 4 })[layout];
    return { address, stride, cell: (lane: number): number => start.value + offset + lane * cellStride() };
  }

  private load(list = this.scope.vectors.i32): VectorTwin {
    const { address, stride, cell } = this.place();
    return this.vector(list, this.k.load("i32", address, { stride }), (i) => this.cells[cell(i)]!);
  }

  /** A store between a load and its reader must not change what is read. */
  private store(): void {
    const { k, random } = this;
    const earlier = this.load([]);
    const value = this.operand("i32");
    const { address, stride, cell } = this.place();
    const limit = stride === undefined && random.below(2) ? random.pick(this.scope.words) : undefined;
    k.store(address, value.held, { stride, count: limit && k.word("and", limit.held, k.lanes - 1) });
    this.steps.push(() => {
      const count = limit ? limit.value % k.lanes : stride === 0 ? 1 : k.lanes;
      for (let i = 0; i < count; i++) this.cells[cell(i)] = value.value[i]!;
    });
    this.combine("i32", earlier);
  }

  private gather(): void {
    const { k } = this;
    const indices = this.operand("i32");
    const held = k.gather("i32", k.parameters[0], k.op("and", indices.held, MEMORY_CELLS - 1));
    this.vector(this.scope.vectors.i32, held, (i) => this.cells[indices.value[i]! & (MEMORY_CELLS - 1)]!);
  }

  private observe(vector: VectorTwin): void {
    const { k, cells } = this;
    const [base] = k.parameters;
    k.store(base, k.add(k.mul(k.load("i32", base), 31), vector.held));
    this.steps.push(() => {
      for (const [i, lane] of vector.value.entries()) cells[i] = Math.imul(cells[i]!, 31) + lane;
    });
  }

  // The twin.

  private define<Held, Value>(list: Twin<Held, Value>[], held: Held, compute: () => Value): Twin<Held, Value> {
    const twin = { held } as Twin<Held, Value>;
    list.push(twin);
    this.steps.push(() => {
      twin.value = compute();
    });
    return twin;
  }

  private copyLater<Value>(to: { value: Value }, from: { value: Value }): void {
    this.steps.push(() => {
      to.value = from.value;
    });
  }
}

/** The product is exact as a double. A sum that rounds onto a tie of f32 is moved toward what it dropped. */
function fusedMultiplyAdd(a: number, b: number, c: number): number {
  const product = a * b;
  const sum = product + c;
  const share = sum - product;
  const dropped = product - (sum - share) + (c - share);
  const other = 2 * sum - Math.fround(sum);
  const isTie = dropped !== 0 && Number.isFinite(other) && Math.fround(other) === other;
  return Math.fround(isTie ? sum + Math.sign(dropped) * Math.abs(sum) * 2 ** -40 : sum);
}

export function checkRandomPrograms(engine: Engine, firstSeed: number, count: number): void {
  // It fills every register that a callee may.
  const callee = load(engine, (k) => {
    const words = times(16, (i) => opaque(k, i));
    const vectors = times(32, (i) => k.splat(words[i % 16]!));
    k.if(is.lt(k.parameters[1], 0), () => {
      for (const vector of vectors) k.store(k.parameters[0], vector);
      for (const word of words) k.storeWord(k.parameters[0], word);
    });
  });
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const memory = new Random(seed).bytes(MEMORY_CELLS * 4);
    const cells = new Int32Array(memory.slice().buffer);
    const output = run(engine, memory, (k) => new RandomProgram(k, seed, cells, callee.handle).write()());
    expectSame(`program ${seed}`, lanesOf("i32", output), cells);
  }
  callee.release();
}

export const allocatorChecks: Checks = {
  "random programs agree with their twins in JavaScript": (engine) => checkRandomPrograms(engine, 0, 300),

  "a frame of many pages holds thousands of live vectors, on any thread": async (engine) => {
    const count = 5000;
    const code = load(engine, (k) => {
      const vectors = times(count, (i) => k.splat(opaque(k, i)));
      const sum = vectors.reduceRight((total, vector) => k.add(total, vector));
      k.store(k.parameters[0], sum, { stride: 0 });
    });
    const region = engine.allocate(8);
    engine.call(code, region.address, 0, 0, 0);
    await engine.threads!.call(code, [region.address + 4, 1, 0, 0]);
    const sums = [(count * (count - 1)) / 2, (count * (count + 1)) / 2];
    expectSame("sums", new Int32Array(region.buffer(), region.byteOffset, 2), sums);
    region.release();
    code.release();
  },
};
