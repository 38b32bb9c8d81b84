import { reductionDepths } from "@rlx/runtime";
import type { Blueprint, Write } from "./blueprint.ts";
import { isHeavy } from "./costs.ts";

/** Bounds the scratch memory. Any other value is computed again. */
export const MOST_STASHED = 2;

/** One walk over a row. */
export interface Pass {
  readonly reductions: readonly number[];
  readonly writes: readonly Write[];
  /** The steps that it evaluates at each point. */
  readonly roots: readonly number[];
  /** The values that it leaves in the stash for a later pass, and those that it takes from there. */
  readonly keeps: number[];
  readonly takes: number[];
}

/** The walks that a row kernel needs, each as early as its inputs allow. */
export function passesOf({ steps, writes }: Blueprint): Pass[] {
  const depths = reductionDepths(steps);
  const passes: Pass[] = [];
  for (let done = 0; done <= Math.max(...depths); done++) {
    const reductions = [...steps.keys()].filter((id) => steps[id]!.kind === "reduce" && depths[id] === done + 1);
    const own = writes.filter(({ value, oncePerRow }) => !oncePerRow && depths[value] === done);
    const roots = [...reductions.map((id) => steps[id]!.operands[0]!), ...own.map(({ value }) => value)];
    if (roots.length > 0) passes.push({ reductions, writes: own, roots, keeps: [], takes: [] });
  }
  return passes;
}

/** Marks the values that are cheaper to keep than to compute again, such as softmax's exponentials, and lists them. */
export function planStash(
  { steps }: Blueprint,
  passes: readonly Pass[],
  variesInRow: (step: number) => boolean,
): number[] {
  const heavy: boolean[] = [];
  for (const [id, step] of steps.entries()) {
    heavy.push(variesInRow(id) && (isHeavy(step) || step.operands.some((operand) => heavy[operand])));
  }
  const computedIn = new Map<number, Pass>();
  const stashed: number[] = [];
  for (const pass of passes) {
    const visit = (id: number): void => {
      const earlier = computedIn.get(id);
      if (!heavy[id] || earlier === pass || pass.takes.includes(id)) return;
      if (!earlier || (stashed.length === MOST_STASHED && !stashed.includes(id))) {
        computedIn.set(id, pass);
        steps[id]!.operands.forEach(visit);
        return;
      }
      pass.takes.push(id);
      if (stashed.includes(id)) return;
      stashed.push(id);
      earlier.keeps.push(id);
    };
    pass.roots.forEach(visit);
  }
  return stashed;
}
