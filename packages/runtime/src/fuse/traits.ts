import { type Dim, dims, isElementwise } from "@rlx/ir";
import { isView, type Lowered } from "../simplify/lowered.ts";

/** What fusion, which walks from the outputs back, needs to know about what lies behind a value. */
export interface Traits {
  /** So cheap that each user computes it again, rather than read it from memory. */
  readonly trivial: boolean;
  /** For a reduction, and for elementwise maths on its result, how many elements each result folds. */
  readonly foldedCount: Dim | undefined;
  /** The last value that a matmul's kernel can compute on its way to memory. */
  endsEpilogue: boolean;
}

const MOST_TRIVIAL_OPS = 6;
const CHEAP: ReadonlySet<string> = new Set(
  "neg abs not and or xor add sub mul maximum minimum eq ne lt le where cast bounded".split(" "),
);

export const sizeOf = ({ shape }: Lowered): Dim => dims.product(shape.dims);

/** The inputs that a value maps one to one, if it is elementwise or only rearranges. */
function sameSizedInputs(value: Lowered): Lowered[] {
  const { op, inputs } = value;
  if (!isElementwise(op) && op.kind !== "reshape" && op.kind !== "transpose") return [];
  const count = sizeOf(value);
  return inputs.filter((input) => dims.equal(sizeOf(input), count));
}

/** The ops that it takes to compute a value from the arguments, and the one tensor that this reads. */
interface Recomputation {
  readonly ops: number;
  readonly reads: Lowered | undefined;
}

function recomputation(value: Lowered, inputs: readonly (Recomputation | undefined)[]): Recomputation | undefined {
  const { op, shape } = value;
  if (op.kind === "literal" || op.kind === "iota" || op.kind === "dimension") return { ops: 0, reads: undefined };
  if (inputs.length === 0) return { ops: 0, reads: shape.numElements === 1 ? undefined : value };
  if (isView(op)) return inputs[0];
  if (!CHEAP.has(op.kind)) return undefined;
  let total: Recomputation = { ops: 1, reads: undefined };
  for (const input of inputs) {
    if (!input || (input.reads && total.reads && input.reads !== total.reads)) return undefined;
    total = { ops: total.ops + input.ops, reads: total.reads ?? input.reads };
  }
  return total.ops <= MOST_TRIVIAL_OPS ? total : undefined;
}

/** The values that follow a matmul one to one. */
interface Epilogue {
  readonly start: number;
  /** The latest of them through which every use so far flows. */
  end: Lowered;
  /** The uses of its values that have not been met yet. It can never reach zero once one of them lies outside. */
  pendingUses: number;
}

function epilogueEnds(values: readonly Lowered[]): Lowered[] {
  const uses: number[] = [];
  for (const { inputs } of values) for (const { id } of inputs) uses[id] = (uses[id] ?? 0) + 1;
  const epilogues: Epilogue[] = [];
  const memberOf = new Map<Lowered, Epilogue>();
  for (const value of values) {
    let own: Epilogue | undefined;
    if (value.op.kind === "matmul") {
      own = { start: value.id, end: value, pendingUses: 0 };
      epilogues.push(own);
    } else if (value.inputs.some((input) => memberOf.has(input))) {
      const followed = sameSizedInputs(value).flatMap((input) => memberOf.get(input) ?? []);
      for (const epilogue of followed) if (!own || epilogue.start > own.start) own = epilogue;
      if (own) own.pendingUses -= followed.filter((epilogue) => epilogue === own).length;
    }
    if (!own) continue;
    if (own.pendingUses === 0 && !isView(value.op)) own.end = value;
    own.pendingUses += uses[value.id] ?? 0;
    memberOf.set(value, own);
  }
  return epilogues.map(({ end }) => end);
}

/** The traits of each value, by its id. */
export function analyse(values: readonly Lowered[]): Traits[] {
  const traits: Traits[] = [];
  const costs: (Recomputation | undefined)[] = [];
  for (const value of values) {
    const { id, op, inputs } = value;
    costs[id] = recomputation(
      value,
      inputs.map((input) => costs[input.id]),
    );
    let foldedCount: Dim | undefined;
    if (op.kind === "reduce") foldedCount = dims.product(op.axes.map((axis) => inputs[0]!.shape.dims[axis]!));
    else if (inputs.some((input) => traits[input.id]!.foldedCount !== undefined)) {
      for (const input of sameSizedInputs(value)) foldedCount ??= traits[input.id]!.foldedCount;
    }
    traits[id] = { trivial: costs[id] !== undefined, foldedCount, endsEpilogue: false };
  }
  for (const { id } of epilogueEnds(values)) traits[id]!.endsEpilogue = true;
  return traits;
}
