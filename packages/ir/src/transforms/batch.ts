import { Builder } from "../builder/builder.ts";
import { shapesOf } from "../graph/subgraphs.ts";
import { slicedShape } from "../ops/batching.ts";
import type { Inputs, Operand } from "../ops/definition.ts";
import type { Op } from "../ops/op.ts";
import { decompose, infer, rulesOf } from "../ops/rules.ts";
import type { Batched, Program, Transforms } from "../ops/transform-rules.ts";
import type { Dim } from "../types/dims.ts";

/** One member of a batch. It has the member's shape, and stands for all of them. */
interface Member extends Operand {
  readonly whole: Operand;
  /** Otherwise all members are equal, and `whole` is any of them. */
  readonly isBatched: boolean;
}

function member(whole: Operand, isBatched: boolean): Member {
  return { shape: isBatched ? slicedShape(whole.shape) : whole.shape, whole, isBatched };
}

function membersOf({ outputs, isBatched }: Batched): Member[] {
  return outputs.map((whole, n) => member(whole, isBatched[n]!));
}

/** Takes the ops for one member of a batch, and builds those for the whole batch in the target. */
export class Batcher extends Builder<Member> {
  readonly #target: Builder<Operand>;
  readonly #transforms: Transforms;
  readonly #size: Dim;

  constructor(target: Builder<Operand>, transforms: Transforms, size: Dim) {
    super();
    this.#target = target;
    this.#transforms = transforms;
    this.#size = size;
  }

  run(program: Program, inputs: readonly Operand[], isBatched: readonly boolean[]): Batched {
    const results = program(this, membersOf({ outputs: inputs, isBatched })) as readonly Member[];
    return { outputs: results.map(({ whole }) => whole), isBatched: results.map((x) => x.isBatched) };
  }

  override opAll(op: Op, inputs: readonly Member[]): Member[] {
    const g = this.#target;
    const wholes = inputs.map(({ whole }) => whole) as readonly Operand[] as Inputs<Operand>;
    const isBatched = inputs.map((x) => x.isBatched) as readonly boolean[] as Inputs<boolean>;
    if (!isBatched.includes(true)) return g.opAll(op, wholes).map((y) => member(y, false));

    // An error is clearer in terms of the shapes that the program sees.
    infer(op, shapesOf(inputs));
    const rules = rulesOf(op);
    const site = { inputs: wholes, isBatched, size: this.#size, transforms: this.#transforms };
    if ("vmap" in rules) return membersOf(rules.vmap(g, site, op));
    const results = rules.batch?.(g, site, op);
    return results ? [results].flat().map((y) => member(y, true)) : decompose(this, op, inputs);
  }
}
