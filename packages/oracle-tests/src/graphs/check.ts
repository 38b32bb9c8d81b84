import { print } from "@rlx/ir";
import { type Device, load } from "@rlx/runtime";
import { describeTensor, elementsOf } from "../elements.ts";
import { findFailure } from "./compare.ts";
import { randomTrial } from "./generate.ts";
import { type Counterexample, shrink } from "./shrink.ts";
import { nameOf } from "./trial.ts";

const SIZE_CAPS = [2, 3, 5, 9, 17, 33, 65, 129, 600, 5000];
const MOST_PRINTED_ELEMENTS = 24;

function describePlan({ trial }: Counterexample, device: Device): string {
  try {
    return String(load(trial.graph, device).plan);
  } catch (error) {
    return `There is no plan: ${error}`;
  }
}

function describeRuns({ trial: { graph, runs } }: Counterexample): string[] {
  const names = graph.nodes.flatMap((node) => nameOf(node) ?? []);
  return runs.flatMap(({ sizes, feeds }, index) => [
    `run ${index}${[...sizes].map(([symbol, size]) => `, ${symbol} = ${size}`).join("")}`,
    ...names.map((name) => {
      const tensor = feeds.get(name)!;
      const shown = elementsOf({ ...tensor, storage: tensor.storage.subarray(0, MOST_PRINTED_ELEMENTS) });
      return `  ${name}: ${describeTensor(tensor)} = ${shown.join(" ")}${shown.length < tensor.storage.length ? " ..." : ""}`;
    }),
  ]);
}

/** A random graph on which a device and the reference disagree. */
export interface Disagreement extends Counterexample {
  /** The seed, what differs, and the graph with its data and its plan. */
  readonly report: string;
}

/** Runs the random graph of a seed on a device and on the reference. If they disagree, it shrinks the graph. */
export async function checkRandomGraph(
  device: Device,
  seed: number,
  shrinks = true,
): Promise<Disagreement | undefined> {
  const attempt = async (largestSize: number): Promise<Counterexample | undefined> => {
    const trial = randomTrial(seed, { dtypes: device.capabilities.dtypes, largestSize });
    const failure = await findFailure(trial, device);
    return failure && { trial, failure };
  };
  let found = await attempt(Infinity);
  if (!found) return undefined;
  if (shrinks) {
    for (const cap of SIZE_CAPS) {
      const smaller = await attempt(cap);
      if (smaller?.failure.kind !== found.failure.kind) continue;
      found = smaller;
      break;
    }
    found = await shrink(found, device);
  }
  const lines = [`seed ${seed}: ${found.failure.message}`, print(found.trial.graph), ...describeRuns(found)];
  return { ...found, report: [...lines, describePlan(found, device)].join("\n") };
}
