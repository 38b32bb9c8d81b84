import { activationOperators } from "./activations.ts";
import { controlOperators } from "./control.ts";
import { convolutionOperators } from "./convolution.ts";
import { creationOperators } from "./creation.ts";
import { elementwiseOperators } from "./elementwise.ts";
import { indexingOperators } from "./indexing.ts";
import { normalizationOperators } from "./normalization.ts";
import type { Operator } from "./operator.ts";
import { poolingOperators } from "./pooling.ts";
import { productOperators } from "./products.ts";
import { recurrentOperators } from "./recurrent.ts";
import { reductionOperators } from "./reductions.ts";
import { shapeOperators } from "./shapes.ts";

/** The standard domain, which files also write as an empty string. */
export const STANDARD = "ai.onnx";
export const LATEST_OPSET = 28;

/** By name, after the domain unless that is the standard one. */
export const OPERATORS: ReadonlyMap<string, Operator> = new Map(
  Object.entries({
    ...activationOperators,
    ...controlOperators,
    ...convolutionOperators,
    ...creationOperators,
    ...elementwiseOperators,
    ...indexingOperators,
    ...normalizationOperators,
    ...poolingOperators,
    ...productOperators,
    ...recurrentOperators,
    ...reductionOperators,
    ...shapeOperators,
  }),
);

/** The operators that `loadOnnx` takes, in alphabetical order, each with any limit that it has. */
export function supportedOperators(): { name: string; attributes: string[]; note: string | undefined }[] {
  return Array.from(OPERATORS, ([name, { attributes, note }]) => ({
    name,
    attributes: Object.keys(attributes).sort(),
    note,
  })).sort((a, b) => (a.name < b.name ? -1 : 1));
}
