import type { Operators } from "../operator.ts";
import { attentionOperators } from "./attention.ts";
import { fusedOperators } from "./fused.ts";
import { quantizationOperators } from "./quantization.ts";

/** What ONNX Runtime's optimiser and quantiser write into models. */
export const microsoftOperators: Operators = Object.fromEntries(
  Object.entries({ ...attentionOperators, ...fusedOperators, ...quantizationOperators }).map(([name, own]) => [
    `com.microsoft.${name}`,
    own,
  ]),
);
