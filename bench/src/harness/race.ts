import { type EngineName, isPeer, type Variant } from "../engines/engine.ts";
import { consensus, difference, type Witness } from "./agreement.ts";
import type { Runner } from "./engine-process.ts";
import { median } from "./statistics.ts";

export interface Pace {
  readonly rounds: number;
  /** What each variant of each engine gets, over all the rounds. */
  readonly milliseconds: number;
}

export interface Timing {
  readonly engine: EngineName;
  readonly variant: Variant;
  /** The median. */
  readonly milliseconds: number;
}

/** Why an engine has no timing. */
export interface Absence {
  readonly engine: EngineName;
  readonly kind: "missing" | "failed" | "differs";
  readonly detail?: string;
}

export interface Race {
  readonly timings: readonly Timing[];
  readonly absences: readonly Absence[];
  readonly resultBytes: number;
}

interface Entry extends Witness {
  readonly runner: Runner;
  readonly variant: Variant;
  readonly samples: number[];
}

/** Checks the engines' results against each other, and then times those that agree, in turns. */
export async function race(title: string, runners: readonly Runner[], pace: Pace): Promise<Race> {
  const absences = new Map<Runner, Absence>();
  const withdraw = (runner: Runner, kind: Absence["kind"], detail?: string): undefined =>
    void absences.set(runner, { engine: runner.engine, kind, detail });
  const failure = (runner: Runner) => (error: Error) => withdraw(runner, "failed", error.message.split("\n")[0]);

  const firstResults = await Promise.all(
    runners.map((runner) =>
      runner.prepare(title).then((results) => results ?? withdraw(runner, "missing"), failure(runner)),
    ),
  );
  const entries = runners.flatMap((runner, i): Entry[] => {
    const library = isPeer(runner.engine) ? runner.engine : "rlx";
    const digests = [...(firstResults[i]?.digests ?? [])];
    return digests.map(([variant, digest]) => ({ runner, library, variant, digest, samples: [] }));
  });

  const expected = consensus(entries);
  for (const { runner, digest } of entries) {
    const mismatch = difference(digest, expected!.digest);
    if (mismatch) withdraw(runner, "differs", `it gives ${mismatch} as ${expected!.library} does`);
  }

  // Round 0 warms up.
  for (let round = 0; round <= pace.rounds; round++) {
    for (const runner of runners.filter((each) => !absences.has(each))) {
      const own = entries.filter((entry) => entry.runner === runner);
      // Variants swap places, so that none always follows the pause.
      if (round % 2 === 1) own.reverse();
      const variants = own.map(({ variant }) => variant);
      const samples = await runner.sample(variants, pace.milliseconds / pace.rounds).catch(failure(runner));
      if (samples && round > 0) for (const [i, entry] of own.entries()) entry.samples.push(...samples[i]!);
    }
  }

  return {
    timings: entries
      .filter(({ runner }) => !absences.has(runner))
      .map(({ runner, variant, samples }) => ({ engine: runner.engine, variant, milliseconds: median(samples) })),
    absences: [...absences.values()],
    resultBytes: firstResults.find((results) => results?.resultBytes)?.resultBytes ?? 0,
  };
}
