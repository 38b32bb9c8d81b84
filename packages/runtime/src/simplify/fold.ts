import { DataError, evaluate, isPrimitive, readScalar, type Shape, type StoredTensor } from "@rlx/ir";
import { hasSymbols, type Lowered, type LoweredOp } from "./lowered.ts";

/** Past this size a kernel is quicker than the interpreter, even if it runs every time. */
const MOST_ELEMENTS = 1 << 14;

const isKnown = ({ op }: Lowered): boolean => op.kind === "literal" || op.kind === "constant";

function dataOf({ op }: Lowered): StoredTensor {
  return op.kind === "constant" ? op.tensor : evaluate(op as Extract<LoweredOp, { kind: "literal" }>, [])[0]!;
}

const asLiteral = ({ storage, dtype }: StoredTensor): LoweredOp => ({
  kind: "literal",
  dtype,
  value: readScalar(storage, dtype, 0),
});

/** The literal or constant that an op comes to, if its inputs are known and it is small. */
export function foldConstants(op: LoweredOp, inputs: readonly Lowered[], shape: Shape): LoweredOp | undefined {
  if (op.kind === "constant") return shape.rank === 0 ? asLiteral(op.tensor) : undefined;
  if (op.kind === "dimension" && typeof op.size === "number") return { kind: "literal", dtype: "i32", value: op.size };
  if (inputs.length === 0 || !inputs.every(isKnown) || !isPrimitive(op) || hasSymbols(op)) return undefined;
  const read = inputs.reduce((sum, input) => sum + input.shape.numElements!, 0);
  // A result that is larger than its inputs, such as a broadcast, costs less as a part of its user's kernel.
  if (read > MOST_ELEMENTS || shape.numElements === undefined || shape.numElements > read) return undefined;
  try {
    return { kind: "constant", tensor: evaluate(op, inputs.map(dataOf))[0]! };
  } catch (error) {
    // A fault belongs to the outputs that depend on it, so it waits for the run.
    if (error instanceof DataError) return undefined;
    throw error;
  }
}
