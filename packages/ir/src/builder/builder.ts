import { RandomBuilder } from "../composites/random.ts";
import type { Operand } from "../ops/definition.ts";

/**
 * A named method for every op, over any kind of value. A subclass supplies `opAll`.
 *
 * The methods come from a chain of base classes, one for each family of ops, so that a composite's builder stands in
 * the same file as its rules.
 */
export abstract class Builder<V extends Operand> extends RandomBuilder<V> {}
