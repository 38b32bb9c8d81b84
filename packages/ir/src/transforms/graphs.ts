import { asOp, describe, RlxError } from "../errors.ts";
import { Graph, type Value } from "../graph/graph.ts";
import { isDeclaration, programOf } from "../graph/subgraphs.ts";
import { verify } from "../graph/verify.ts";
import { resolveAxis } from "../ops/checks.ts";
import type { OpOfKind } from "../ops/op.ts";
import { type Dim, dims } from "../types/dims.ts";
import { shape } from "../types/shape.ts";
import { buildGradient, orZeros, requireDifferentiable, requireLoss } from "./gradient.ts";
import { type BatchAxis, batchOf, buildMapped } from "./mapping.ts";
import { buildJvp, pruned } from "./programs.ts";

type Declaration = OpOfKind<"input" | "param">;

/** What to differentiate with respect to. */
export interface DerivativeOptions {
  /** Names of inputs and params. */
  readonly wrt: string | readonly string[];
}

/** The options of `jvpGraph`. */
export interface JvpGraphOptions extends DerivativeOptions {
  /** Names the input that holds a tangent. Unless told, that of `x` is `x.tangent`. */
  readonly tangentName?: (name: string) => string;
}

/** The options of `vmapGraph`. */
export interface VmapGraphOptions {
  /** By name, the inputs and params that gain an axis, and where. Unless told, every input gains a first axis. */
  readonly inAxes?: Readonly<Record<string, BatchAxis>>;
  /** Where the outputs have that axis: one place for all, or one for each. It is the first unless told. */
  readonly outAxes?: BatchAxis | readonly BatchAxis[];
  /** The size of the new axis. Unless told it is the symbol `batch`, or `batch2` and so on if that is taken. */
  readonly size?: Dim;
}

function declarationsOf(caller: string, graph: Graph): Declaration[] {
  if (!(graph instanceof Graph)) throw new RlxError(`${caller}: expected a graph, got ${describe(graph)}`);
  verify(graph);
  return graph.nodes.filter(isDeclaration).map(({ op }) => op);
}

function placesOf(caller: string, declared: readonly Declaration[], names: readonly string[]): number[] {
  const places = new Map(declared.map(({ name }, place) => [name, place]));
  return names.map((name) => {
    const place = places.get(name);
    if (place !== undefined) return place;
    throw new RlxError(
      `${caller}: no input or param is named ${describe(name)}; there are ${describe([...places.keys()])}`,
    );
  });
}

function differentiated(caller: string, declared: readonly Declaration[], options: DerivativeOptions): number[] {
  if (options?.wrt === undefined) throw new RlxError(`${caller}: needs { wrt }, the names of inputs or params`);
  const places = placesOf(caller, declared, [options.wrt].flat());
  for (const place of places) requireDifferentiable(caller, `"${declared[place]!.name}"`, declared[place]!.shape);
  return places;
}

function rebuilt(name: string, declared: readonly Declaration[], build: (g: Graph, inputs: Value[]) => Value[]): Graph {
  const g = new Graph(name);
  g.setOutputs(
    build(
      g,
      declared.map((op) => g.op(op, [])),
    ),
  );
  return pruned(g);
}

/**
 * The graph with the outputs `[loss, ...gradients]`, in the order of `wrt`. The loss is the graph's first output, a
 * float scalar. Any further outputs follow the gradients.
 * @example gradGraph(model, { wrt: ["w", "b"] })
 */
export function gradGraph(graph: Graph, options: DerivativeOptions): Graph {
  const declared = declarationsOf("gradGraph", graph);
  const wrt = differentiated("gradGraph", declared, options);
  if (graph.outputs.length === 0)
    throw new RlxError(`gradGraph: the graph "${graph.name}" has no output to differentiate`);
  requireLoss("gradGraph", graph.outputs[0]!.shape);
  return rebuilt(`${graph.name}.grad`, declared, (g, inputs) => {
    const { outputs, gradients } = buildGradient(g, programOf(graph), inputs, wrt);
    return [outputs[0]!, ...gradients, ...outputs.slice(1)];
  });
}

/** The graph with an input for the tangent of each name in `wrt`, and the outputs `[...outputs, ...tangents]`. */
export function jvpGraph(graph: Graph, options: JvpGraphOptions): Graph {
  const declared = declarationsOf("jvpGraph", graph);
  const wrt = differentiated("jvpGraph", declared, options);
  const { tangentName = (name) => `${name}.tangent` } = options;
  return rebuilt(`${graph.name}.jvp`, declared, (g, inputs) => {
    const given: Value[] = [];
    for (const place of wrt) given[place] = g.input(tangentName(declared[place]!.name), declared[place]!.shape);
    const { outputs, tangents } = buildJvp(g, programOf(graph), inputs, given);
    return [...outputs, ...orZeros(g, tangents, outputs)];
  });
}

function unusedSymbol(declared: readonly Declaration[]): string {
  const taken = new Set(declared.flatMap((op) => op.shape.dims.flatMap(dims.symbols)));
  let symbol = "batch";
  for (let n = 2; taken.has(symbol); n++) symbol = `batch${n}`;
  return symbol;
}

/** The graph for a batch of inputs, each member of which it treats as the original graph would. */
export function vmapGraph(graph: Graph, options: VmapGraphOptions = {}): Graph {
  const declared = declarationsOf("vmapGraph", graph);
  const { inAxes, outAxes = 0, size = unusedSymbol(declared) } = options;
  const axes = declared.map(({ kind }): BatchAxis => (!inAxes && kind === "input" ? 0 : null));
  for (const place of placesOf("vmapGraph", declared, Object.keys(inAxes ?? {}))) {
    axes[place] = inAxes![declared[place]!.name] ?? null;
  }
  if (Array.isArray(outAxes) && outAxes.length !== graph.outputs.length) {
    throw new RlxError(
      `vmapGraph: outAxes must list an axis for each of ${graph.outputs.length} outputs, got ${describe(outAxes)}`,
    );
  }
  const outputAxes = graph.outputs.map(
    (_, n): BatchAxis => (typeof outAxes === "object" && outAxes ? outAxes[n]! : outAxes),
  );

  const widened = declared.map((op, n) => {
    if (axes[n] === null) return op;
    const axis = asOp("vmapGraph", () => resolveAxis(axes[n]!, op.shape, op.shape.rank + 1));
    return { ...op, shape: shape(op.shape.dims.toSpliced(axis, 0, size), op.shape.dtype) };
  });
  return rebuilt(`${graph.name}.vmap`, widened, (g, inputs) =>
    buildMapped("vmapGraph", g, programOf(graph), batchOf("vmapGraph", g, inputs, axes), outputAxes),
  );
}
