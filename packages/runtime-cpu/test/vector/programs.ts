import type { Engine } from "../../src/engine.ts";
import { at, type Counter, is } from "../../src/vector/assembler.ts";
import type { Builder, Variable, Vector } from "../../src/vector/builder.ts";
import type { Condition, Register } from "../../src/vector/program.ts";
import { type Checks, expectSame, lanesOf, opaque, Random, run, times } from "./harness.ts";
import { CONDITIONS } from "./words.ts";

/** A value of a random program: what holds it in the IR, and in the JavaScript that runs beside it. */
interface Twin<Held, Value> {
  readonly held: Held;
  value: Value;
}

interface Scope {
  readonly words: Twin<Register, number>[];
  readonly counters: Twin<Counter, number>[];
  readonly vectors: Twin<Vector, number[]>[];
  readonly variables: Twin<Variable, number[]>[];
}

type Step = () => void;

const ARITHMETIC = { add: (a: number, b: number) => (a + b) | 0, xor: (a: number, b: number) => a ^ b, mul: Math.imul };
const OPERATIONS = ["add", "xor", "mul"] as const;
const WORD_MASK = 0x7fff;

/** Writes nested loops and branches over more values than there are registers, and gives the same as a function. */
function randomBlock(k: Builder, random: Random, outer: Scope, depth: number): Step {
  const scope = { ...outer, words: [...outer.words], vectors: [...outer.vectors] };
  const steps = times(4 + random.below(8), () => randomStatement(k, random, scope, depth));
  return () => {
    for (const step of steps) step();
  };
}

function randomStatement(k: Builder, random: Random, scope: Scope, depth: number): Step {
  const [a, b] = [random.pick(scope.words), random.pick(scope.words)];
  const [x, y] = [random.pick(scope.vectors), random.pick(scope.vectors)];
  const operation = random.pick(OPERATIONS);
  const apply = ARITHMETIC[operation];
  const assign =
    <Value>(twin: Twin<unknown, Value>, compute: () => Value): Step =>
    () => {
      twin.value = compute();
    };
  const define = <Held, Value>(list: Twin<Held, Value>[], held: Held, compute: () => Value): Step => {
    list.push({ held, value: compute() });
    return assign(list.at(-1)!, compute);
  };

  switch (random.below(depth > 0 ? 9 : 7)) {
    case 0: {
      const held = k.inRegister(k.word("and", k.word(operation, a.held, b.held), WORD_MASK));
      return define(scope.words, held, () => apply(a.value, b.value) & WORD_MASK);
    }
    case 1:
      return define(scope.vectors, k.op(operation, x.held, y.held), () =>
        x.value.map((lane, i) => apply(lane, y.value[i]!)),
      );
    case 2:
      return define(scope.vectors, k.add(x.held, k.splat(a.held)), () => x.value.map((lane) => (lane + a.value) | 0));
    case 3:
      return define(
        scope.words,
        k.inRegister(k.word("and", k.firstLane(x.held), WORD_MASK)),
        () => x.value[0]! & WORD_MASK,
      );
    case 4: {
      const counter = random.pick(scope.counters);
      k.set(counter.held, a.held);
      return assign(counter, () => a.value);
    }
    case 5: {
      const variable = random.pick(scope.variables);
      k.assign(variable.held, x.held);
      return assign(variable, () => x.value);
    }
    case 6: {
      const variable = random.pick(scope.variables);
      k.assign(variable.held, k.sub(x.held, variable.held));
      return assign(variable, () => x.value.map((lane, i) => (lane - variable.value[i]!) | 0));
    }
    case 7: {
      const test = random.pick(Object.keys(CONDITIONS) as Condition["test"][]);
      const arms: Step[] = [];
      const arm = () => arms.push(randomBlock(k, random, scope, depth - 1));
      k.if(is[test](a.held, b.held), arm, arm);
      return () => arms[CONDITIONS[test](a.value, b.value) ? 0 : 1]!();
    }
    default: {
      let body: Step;
      k.repeat(k.word("and", a.held, 3), () => {
        body = randomBlock(k, random, scope, depth - 1);
      });
      return () => times(a.value & 3, () => body());
    }
  }
}

function checkRandomProgram(engine: Engine, seed: number): void {
  const random = new Random(seed);
  const lanes = engine.target.vectorBytes / 4;
  const live = random.pick([2, 6, 20, 40]);
  let expected: number[] = [];
  const output = run(engine, new Uint8Array(live * (lanes + 1) * 4), (k, base) => {
    const counters = times(live, () => random.below(WORD_MASK)).map((value) => ({
      held: k.counter(opaque(k, value)),
      value,
    }));
    const variables = times(live, () => times(lanes, () => random.int32())).map((value) => ({
      held: k.variable(k.constant("i32", value)),
      value,
    }));
    randomBlock(k, random, { counters, variables, words: counters, vectors: variables }, 4)();
    for (const [i, { held }] of counters.entries()) k.storeWord(at(base, i * 4), held, 4);
    for (const [i, { held }] of variables.entries()) k.store(at(base, (live + i * lanes) * 4), held);
    expected = [...counters, ...variables].flatMap(({ value }) => value);
  });
  expectSame(`program ${seed}`, lanesOf("i32", output), expected);
}

export const programChecks: Checks = {
  "random programs keep their values through loops, branches and spills": (engine) => {
    for (let seed = 0; seed < 80; seed++) checkRandomProgram(engine, seed);
  },
};
