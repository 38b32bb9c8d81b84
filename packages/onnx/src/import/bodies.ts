import { type Dim, formatShape, Graph, inline, type Shape, sameShape, shape } from "@rlx/ir";
import { ancestry, emit, isLiteral } from "./emit.ts";
import { type Importer, Unstructured } from "./importer.ts";
import type { Importing } from "./steps.ts";
import { type Item, Term } from "./term.ts";

/** The terms of a subgraph, before it is known what it takes from outside. */
export interface Body {
  readonly args: readonly Term[];
  readonly results: readonly Term[];
}

/** Only tensors can pass in and out of the IR's loops and branches. */
export function tensorsOnly(items: readonly Item[]): readonly Term[] {
  if (items.every((item) => item instanceof Term)) return items;
  throw new Unstructured("a sequence or an optional value passes through a subgraph");
}

/** Builds a body from arguments of these shapes. */
export function bodyOf(g: Importer, shapes: readonly Shape[], build: (args: Term[]) => readonly Item[]): Body {
  g.level++;
  try {
    const args = shapes.map((type) => g.term(type, { kind: "argument" }));
    return { args, results: tensorsOnly(build(args)) };
  } finally {
    g.level--;
  }
}

/** The result of an import inside a body, where questions are thrown and so no step is ever taken. */
export function withoutSteps<Result>(importing: Importing<Result>): Result {
  return importing.next().value as Result;
}

/** Graphs that take their own arguments, and then everything that any of them needs from outside. */
export function closeOver(g: Importer, bodies: Readonly<Record<string, Body>>): { graphs: Graph[]; captured: Term[] } {
  const isOutside = (term: Term): boolean => term.level <= g.level && !isLiteral(term);
  const all = Object.values(bodies).flatMap(({ results }) => results);
  const captured = ancestry(all, isOutside).filter(isOutside);
  const graphs = Object.entries(bodies).map(([name, { args, results }]) => {
    const graph = new Graph(name);
    const declared = new Map([...args, ...captured].map((term, n) => [term, graph.input(`%${n}`, term.shape)]));
    return emit(graph, declared, results);
  });
  return { graphs, captured };
}

/** Carries as the next step takes them. */
export function sameAs(g: Importer, terms: readonly Term[], earlier: readonly Term[]): Term[] {
  return earlier.map(({ shape: type }, n) => {
    const term = terms[n] && g.conform(terms[n], type.dims);
    if (!term || !sameShape(term.shape, type))
      throw new Unstructured(`a state of ${formatShape(type)} changes its type in a step`);
    return term;
  });
}

export interface Scanning {
  readonly carries: readonly Term[];
  /** Each has `length` slices along its first axis. */
  readonly sequences: readonly Term[];
  readonly length: Dim;
  readonly reverse?: boolean;
}

/** Runs `step`, which gives the next carries and then slices, along sequences. The slices come back stacked. */
export function scan(
  g: Importer,
  { carries, sequences, length, reverse = false }: Scanning,
  step: (carries: Term[], slices: Term[]) => readonly Item[],
): Term[] {
  const carryCount = carries.length;
  const sliced = sequences.map((x) => g.conform(x, x.dims.with(0, length)));
  const shapes = [...carries.map((x) => x.shape), ...sliced.map((x) => shape(x.dims.slice(1), x.shape.dtype))];
  const body = bodyOf(g, shapes, (args) => {
    const results = tensorsOnly(step(args.slice(0, carryCount), args.slice(carryCount)));
    return [...sameAs(g, results, carries), ...results.slice(carryCount)];
  });
  const { graphs, captured } = closeOver(g, { body });
  // A single step, as in streaming, fuses with what is around it.
  if (length === 1) {
    const results = inline(g, graphs[0]!, [...carries, ...sliced.map((x) => g.squeeze(x, 0)), ...captured]);
    return results.map((x, n) => (n < carryCount ? x : g.unsqueeze(x, 0)));
  }
  const op = { kind: "scan", body: graphs[0]!, carryCount, sliceCount: sliced.length, length, reverse } as const;
  return g.opAll(op, [...carries, ...sliced, ...captured]);
}
