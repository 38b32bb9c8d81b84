import { RlxError, sameShape, type Value } from "@rlx/ir";
import type { Device } from "@rlx/runtime";
import { type Failure, findFailure, referenceOutputs } from "./compare.ts";
import { type Edit, rebuilt, type Trial } from "./trial.ts";

/** Large graphs are slow to try, and a partly shrunk one is of more use than none. */
const MOST_MILLISECONDS = 20_000;

type Candidate = () => Trial | undefined | Promise<Trial | undefined>;

/** The trial with an input, which holds what the reference computes, in the place of a value. */
async function cutAt({ graph, runs }: Trial, value: Value): Promise<Trial | undefined> {
  const outputs = await referenceOutputs({ graph: rebuilt(graph, { outputs: [value] }), runs });
  if (outputs.some(([tensor]) => !tensor)) return undefined;
  const name = `x${runs[0]!.feeds.size}`;
  return {
    graph: rebuilt(graph, { replace: [value, name] }),
    runs: runs.map(({ sizes, feeds }, i) => ({ sizes, feeds: new Map(feeds).set(name, outputs[i]![0]!) })),
  };
}

/** Trials that are smaller by one step, the boldest first. */
function* candidates(trial: Trial): Generator<Candidate> {
  const { graph, runs } = trial;
  const edited = (edit: Edit) => () => ({ graph: rebuilt(graph, edit), runs });
  if (runs.length > 1) for (const run of runs) yield () => ({ graph, runs: [run] });
  else if (runs[0]!.sizes.size > 0) {
    yield () => ({ graph: rebuilt(graph, runs[0]), runs: [{ ...runs[0]!, sizes: new Map() }] });
  }
  if (rebuilt(graph).nodes.length < graph.nodes.length) yield edited({});

  const computed = graph.nodes.filter(({ inputs, results }) => inputs.length > 0 && results.length === 1);
  const values = computed.map(({ results }) => results[0]!);
  const { outputs } = graph;
  for (const value of values) if (outputs.length > 1 || value !== outputs[0]) yield edited({ outputs: [value] });
  if (outputs.length > 1) for (const i of outputs.keys()) yield edited({ outputs: outputs.toSpliced(i, 1) });
  for (const value of values.toReversed()) yield () => cutAt(trial, value);
  for (const [i, value] of values.entries()) {
    const bypasses = computed[i]!.inputs.filter((input) => sameShape(input.shape, value.shape));
    for (const input of bypasses) yield edited({ replace: [value, input] });
  }
}

async function attempt(candidate: Candidate): Promise<Trial | undefined> {
  try {
    return await candidate();
  } catch (error) {
    // An edit may leave a graph that does not build or run.
    if (error instanceof RlxError) return undefined;
    throw error;
  }
}

/** A trial and how it fails. */
export interface Counterexample {
  readonly trial: Trial;
  readonly failure: Failure;
}

/** Drops runs, symbols, outputs and nodes for as long as the trial fails in the same way. */
export async function shrink(start: Counterexample, device: Device): Promise<Counterexample> {
  const deadline = performance.now() + MOST_MILLISECONDS;
  const step = async ({ trial }: Counterexample): Promise<Counterexample | undefined> => {
    for (const candidate of candidates(trial)) {
      if (performance.now() > deadline) break;
      const smaller = await attempt(candidate);
      const failure = smaller && (await findFailure(smaller, device));
      if (smaller && failure?.kind === start.failure.kind) return { trial: smaller, failure };
    }
    return undefined;
  };
  let smallest = start;
  for (let next = await step(start); next; next = await step(next)) smallest = next;
  return smallest;
}
