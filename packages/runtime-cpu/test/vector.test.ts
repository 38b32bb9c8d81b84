import { describe, test } from "vitest";
import { engines } from "./engines.ts";
import { vectorChecks } from "./vector/checks.ts";

for (const engine of engines) {
  describe(engine.target.name, () => {
    for (const [name, check] of Object.entries(vectorChecks)) test(name, () => check(engine));
  });
}
