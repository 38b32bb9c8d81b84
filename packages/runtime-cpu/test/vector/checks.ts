import { arithmeticChecks } from "./arithmetic.ts";
import type { Checks } from "./harness.ts";
import { memoryChecks } from "./memory.ts";
import { programChecks } from "./programs.ts";
import { threadChecks } from "./threads.ts";
import { wordChecks } from "./words.ts";

/** The meaning of every instruction of the vector IR, against plain JavaScript. */
export const vectorChecks: Checks = {
  ...wordChecks,
  ...arithmeticChecks,
  ...memoryChecks,
  ...programChecks,
  ...threadChecks,
};
