import { Graph, type Node, type Value } from "@rlx/ir";
import { type Control, isDeclared, isView, type Lowered, type LoweredGraph } from "../simplify/lowered.ts";

/** The work between two control ops, as a graph of its own. */
export class Segment {
  readonly graph: Graph;
  /** The node of the user's graph behind each of its own. */
  readonly origins = new Map<Node, Node>();
  readonly inputs: Lowered[] = [];
  readonly results: Lowered[] = [];
  private readonly values = new Map<Lowered, Value>();
  private readonly exported = new Set<Lowered>();

  constructor(name: string) {
    this.graph = new Graph(name);
  }

  /** Adds a value. `request` is told of each operand that has to come from an earlier stage. */
  compute(value: Lowered, request: (operand: Lowered) => void): void {
    const operands = value.inputs.map((input) => this.obtain(input, request));
    const own = this.graph.op(value.op, operands);
    this.values.set(value, own);
    this.origins.set(this.graph.node(own), value.origin);
  }

  obtain(value: Lowered, request: (operand: Lowered) => void): Value {
    if (!this.values.has(value)) {
      request(value);
      this.inputs.push(value);
      const { op, id, shape } = value;
      const name = isDeclared(op) ? `%${id} ${op.name}`.trim() : `%${id}`;
      this.values.set(value, this.graph[op.kind === "param" ? "param" : "input"](name, shape));
    }
    return this.values.get(value)!;
  }

  export(value: Lowered): void {
    if (!this.exported.has(value)) this.results.push(value);
    this.exported.add(value);
  }

  finish(): void {
    this.graph.setOutputs(this.results.map((value) => this.values.get(value)!));
  }
}

/** Costs nothing in a kernel, so each segment that uses it has it again. */
const isFree = ({ op, inputs }: Lowered): boolean => isView(op) || inputs.length === 0;

/** For each value, the segments that compute it: the last that will do, so that it fuses with its users. */
function placements({ values, outputs, controls }: LoweredGraph): Map<Lowered, number[]> {
  const usedIn = new Map<Lowered, Set<number>>();
  const use = (value: Lowered, segment: number) => usedIn.set(value, (usedIn.get(value) ?? new Set()).add(segment));
  for (const [segment, { inputs }] of controls.entries()) for (const input of inputs) use(input, segment);
  for (const output of outputs) use(output, controls.length);

  const placed = new Map<Lowered, number[]>();
  for (const value of values.toReversed()) {
    if (isDeclared(value.op)) continue;
    const users = [...usedIn.get(value)!].sort((a, b) => a - b);
    placed.set(value, isFree(value) ? users : users.slice(0, 1));
    for (const segment of placed.get(value)!) for (const input of value.inputs) use(input, segment);
  }
  return placed;
}

/**
 * Cuts a graph at its control ops. The last stage is a segment whose results are the outputs, each in memory of its
 * own. A segment with no work is left out.
 */
export function stagesOf(name: string, lowered: LoweredGraph): (Segment | Control)[] {
  const { values, outputs, controls } = lowered;
  const placed = placements(lowered);
  const segments = Array.from({ length: controls.length + 1 }, () => new Segment(name));
  const request = (value: Lowered): void => segments[placed.get(value)?.[0] ?? -1]?.export(value);
  for (const value of values) for (const segment of placed.get(value) ?? []) segments[segment]!.compute(value, request);
  for (const { inputs } of controls) inputs.forEach(request);
  const last = segments.at(-1)!;
  for (const output of outputs) {
    last.obtain(output, request);
    last.results.push(output);
  }
  for (const segment of segments) segment.finish();
  return segments.flatMap((segment, i) => [
    ...(segment.results.length > 0 || segment === last ? [segment] : []),
    ...controls.slice(i, i + 1),
  ]);
}
