import type { Builder } from "../builder/builder.ts";
import { describe, RlxError, ShapeError } from "../errors.ts";
import * as attribute from "../ops/attributes.ts";
import type { Composites, Inputs, Operand, OpsOf } from "../ops/definition.ts";
import type { Shape } from "../types/shape.ts";

/** What a user supplies to define an op. */
export interface CustomOpDefinition {
  /** Starts the op's error messages, and labels it in printed graphs. */
  readonly name: string;
  /** The number of inputs. Any number is accepted if it is left out. */
  readonly arity?: number;
  /** The shape of the result, or of each result. Throw a `ShapeError` or a `DTypeError` to refuse the inputs. */
  infer(inputs: Inputs<Shape>): Shape | readonly Shape[];
  /** Builds the result, or the results, from other ops. */
  decompose(g: Builder<Operand>, inputs: Inputs<Operand>): Operand | readonly Operand[];
}

/** Ops that users define. The op carries its own rules, so nothing is registered. */
export interface CustomOps {
  custom: { definition: CustomOpDefinition };
}

/** What `customOp` returns. */
export type CustomOp = OpsOf<CustomOps>;

const definitionType: attribute.AttributeType<CustomOpDefinition> = {
  description: "an object with a name and the functions infer and decompose",
  accepts: (value): value is CustomOpDefinition => {
    const { name, infer, decompose } = (value ?? {}) as Partial<CustomOpDefinition>;
    return typeof name === "string" && typeof infer === "function" && typeof decompose === "function";
  },
};

export const customOps: Composites<CustomOps> = {
  custom: {
    attributes: { definition: definitionType },
    arity: { atLeast: 0 },
    infer: (inputs, { definition }) => {
      if (inputs.length !== (definition.arity ?? inputs.length)) {
        throw new ShapeError(`the number of inputs must be ${definition.arity}, got ${inputs.length}`);
      }
      const results = [definition.infer(inputs)].flat();
      if (results.length === 0 || !results.every(attribute.shape.accepts)) {
        throw new ShapeError(`its shape rule must return a shape or a list of shapes, got ${describe(results)}`);
      }
      return results;
    },
    decompose: (g, inputs, { definition }) => definition.decompose(g, inputs),
  },
};

/**
 * Defines an op that runs on every device. Attributes are whatever its rules close over.
 * @example
 * const cube = customOp({ name: "cube", infer: ([x]) => x, decompose: (g, [x]) => g.mul(x, g.square(x)) });
 * const y = g.op(cube, [x]);
 */
export function customOp(definition: CustomOpDefinition): CustomOp {
  if (!definitionType.accepts(definition)) {
    throw new RlxError(`customOp: expected ${definitionType.description}, got ${describe(definition)}`);
  }
  return { kind: "custom", definition };
}
