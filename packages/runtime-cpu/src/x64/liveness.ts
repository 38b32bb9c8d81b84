import {
  type Access,
  type Loop,
  type MachineFunction,
  Memory,
  type Operation,
  type Step,
  VECTORS,
  type Virtual,
} from "./machine.ts";

/** Guesses at how often a nested block runs for each run of the block around it. */
const LOOP_WEIGHT = 8;
const RARE_WEIGHT = 1 / 4;

/**
 * Numbers the steps, and finds where each value dies and what each loop needs. No iteration to a fixed point is
 * called for: control flow is structured, and a value stays within the block that first wrote it.
 */
export function analyseLiveness({ parameters, body }: MachineFunction): void {
  const values: Virtual[] = [...parameters];
  const loops: Loop[] = [];
  let position = 0;

  function access(value: Virtual, step: Step, block: readonly Step[], weight: number): void {
    const within = value.depth < loops.length ? loops[value.depth] : undefined;
    const latest: Access = { step, block, within, next: undefined };
    if (value.lastAccess) value.lastAccess.next = latest;
    else value.nextAccess = latest;
    value.lastAccess = latest;
    if (within) addWeight(loops.at(-1)!, value, weight);
  }

  function write(value: Virtual, step: Step, block: readonly Step[], weight: number): void {
    if (!value.lastAccess && !parameters.includes(value)) {
      value.depth = loops.length;
      values.push(value);
    }
    // A variable is dead from its last access in this block until now, which lets its next value take its register.
    if (value.lastAccess?.block === block) diesAt(value.lastAccess.step, value);
    for (let depth = value.depth; depth < loops.length; depth++) loops[depth]!.written.add(value);
    access(value, step, block, weight);
  }

  function visitLoop(loop: Loop, weight: number): void {
    const outer = loops.at(-1);
    loops.push(loop);
    visit(loop.body, 1);
    loops.pop();
    loop.end = ++position;
    if (!outer) return;
    outer.innermost = false;
    for (const [value, inner] of loop.weights) {
      if (value.depth < loops.length) addWeight(outer, value, inner * weight * LOOP_WEIGHT);
    }
  }

  function visit(block: readonly Step[], weight: number): void {
    for (const step of block) {
      step.position = ++position;
      if (step.kind === "loop") {
        visitLoop(step, weight);
      } else if (step.kind === "branch") {
        visit(step.usual, weight);
        step.usualEnd = position;
        visit(step.rare, weight * RARE_WEIGHT);
        step.end = position;
      } else {
        for (const input of step.inputs) {
          if (!(input instanceof Memory)) access(input, step, block, weight);
          else if (input.base) {
            access(input.base, step, block, weight);
            if (input.index) access(input.index, step, block, weight);
          }
        }
        if (step.result) write(step.result, step, block, weight);
      }
    }
  }

  visit(body, 1);
  for (const value of values) {
    if (!value.lastAccess) continue;
    const { step, within } = value.lastAccess;
    if (within) within.dying.push(value);
    else diesAt(step, value);
    value.end = within ? within.end : step.position;
  }
  for (const parameter of parameters) parameter.counted = true;
  measurePressure(body, [parameters.length, 0], [0, 0]);
}

/** An array that is pushed to reserves far more room than the few values that die at one instruction. */
function diesAt(step: Step, value: Virtual): void {
  step.dying = step.dying.length === 0 ? [value] : step.dying.concat(value);
}

function addWeight(loop: Loop, value: Virtual, weight: number): void {
  loop.weights.set(value, (loop.weights.get(value) ?? 0) + weight);
}

type ByBank = [number, number];

/** Follows the number of live values through a block, and raises `peak` to the most registers that it needs. */
function measurePressure(block: readonly Step[], count: ByBank, peak: ByBank): void {
  for (const step of block) {
    if (step.kind === "loop") {
      const entry: ByBank = [...count];
      const inner: ByBank = [...count];
      measurePressure(step.body, count, inner);
      for (const bank of [0, 1] as const) {
        step.pressure[bank] = inner[bank] - entry[bank];
        peak[bank] = Math.max(peak[bank], inner[bank]);
      }
    } else if (step.kind === "branch") {
      measurePressure(step.usual, count, peak);
      // A rare arm makes room for itself when it runs.
      measurePressure(step.rare, count, [0, 0]);
    } else if (step.kind === "operation") {
      peak[VECTORS] = Math.max(peak[VECTORS], count[VECTORS] + temporaries(step));
    }
    const { result, dying } = step;
    for (const value of dying) {
      if (value.counted) count[value.bank]--;
      value.counted = false;
    }
    if (!result || result.counted) continue;
    peak[result.bank] = Math.max(peak[result.bank], count[result.bank] + 1);
    result.counted = !dying.includes(result);
    if (result.counted) count[result.bank]++;
  }
}

/** How many of the operation's memory operands have to pass through a register. */
function temporaries({ opcode, inputs }: Operation): number {
  let loaded = 0;
  let folded = false;
  for (let i = 0; i < inputs.length; i++) {
    if (!(inputs[i] instanceof Memory)) continue;
    if (!folded && (opcode.variants || opcode.inputs[i] === "rm")) folded = true;
    else loaded++;
  }
  return loaded;
}
