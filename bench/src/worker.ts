// The process of one engine. It answers the requests of harness/engine-process.ts, one at a time.

import { titleOf } from "./case.ts";
import type { Prepared, Variant } from "./engines/engine.ts";
import { openEngine } from "./engines/open.ts";
import { type Digest, digestOf } from "./harness/agreement.ts";
import type { Reply, Request, Runner, WorkerSetup } from "./harness/engine-process.ts";
import { operandsOf } from "./harness/operands.ts";
import { Sampler, untilQuiet } from "./harness/sampling.ts";
import { casesOf } from "./suites/index.ts";

const setup: WorkerSetup = JSON.parse(process.argv[2]!);
const cases = new Map(casesOf(setup).map((benchmark) => [titleOf(benchmark), benchmark]));
const opening = openEngine(setup);

let prepared: Prepared | undefined;
const samplers = new Map<Variant, Sampler>();

const runner: Omit<Runner, "engine"> = {
  async prepare(title) {
    const [engine, previous] = [await opening, prepared];
    prepared = undefined;
    samplers.clear();
    await previous?.release?.();

    const benchmark = cases.get(title)!;
    prepared = await engine(benchmark, operandsOf(benchmark));
    if (!prepared) return undefined;
    const digests = new Map<Variant, Digest>();
    for (const [variant, step] of prepared.steps) {
      // A later loss depends on the gradients and on the update.
      if (benchmark.training) for (let earlier = 0; earlier < 2; earlier++) await step();
      const elements = await step();
      digests.set(variant, digestOf(prepared.normalize?.(elements) ?? elements, benchmark));
      samplers.set(variant, new Sampler(step));
    }
    return { digests, resultBytes: prepared.resultBytes };
  },

  async sample(variants, milliseconds) {
    const samples: number[][] = [];
    for (const variant of variants) {
      samples.push(await (prepared!.sample?.(milliseconds) ?? samplers.get(variant)!.sample(milliseconds)));
    }
    return samples;
  },
};

async function answer(request: Request): Promise<Reply> {
  try {
    const value = request.method === "prepare" ? runner.prepare(...request.args) : runner.sample(...request.args);
    return { value: await value };
  } catch (error) {
    return { error: String(error) };
  } finally {
    await untilQuiet();
  }
}

process.on("message", async (request: Request) => process.send!(await answer(request)));
process.on("disconnect", () => process.exit());
