import { reference } from "@rlx/runtime";
import { expect, test } from "vitest";
import { contractChecks } from "../src/contract/contract.ts";
import { checkRandomGraph } from "../src/index.ts";
import { altered, withResults } from "./altered-devices.ts";

const sound = reference();

function recycling() {
  const previous = new WeakMap();
  return withResults(sound, (results, plan) => {
    for (const { storage } of previous.get(plan) ?? []) storage.fill(0);
    previous.set(plan, results);
    return results;
  });
}

function lingering() {
  let fault;
  return withResults(sound, (results) => {
    fault ??= results[2].fault;
    return results.with(2, { ...results[2], fault });
  });
}

const spreading = () =>
  withResults(sound, (results) => results.map((result) => ({ ...result, fault: results.find((x) => x.fault)?.fault })));

test.each([
  ["an array that is read for the caller", () => altered(sound, { read: (tensor) => sound.read(tensor, "shared") })],
  ["later runs overwrite neither", recycling],
  ["a zero divisor spoils only", spreading],
  ["a fault stays with its own run", lingering],
])("a device that breaks this is caught: %s", async (start, open) => {
  const [, check] = Object.entries(contractChecks).find(([title]) => title.startsWith(start));
  await expect(check(open(), open)).rejects.toThrow();
});

test("a wrong element is found, and its graph is shrunk", async () => {
  const device = withResults(sound, (results, { source }) => {
    if (!source.nodes.some(({ op }) => op.kind === "transpose")) return results;
    return results.map((result) => ({ ...result, storage: result.storage?.toReversed() }));
  });
  let found;
  for (let seed = 0; !found && seed < 50; seed++) found = await checkRandomGraph(device, seed);
  expect(found.failure.kind).toBe("wrong result");
  expect(found.report).toContain("transpose");
  expect(found.trial.graph.nodes.length).toBeLessThan(6);
});
