import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** Runs a built example as its user would. One that does not end by itself is killed, and so has no status. */
export function runExample(name: string, ...args: string[]): SpawnSyncReturns<string> {
  const script = fileURLToPath(new URL(`../dist/${name}/main.js`, import.meta.url));
  const env = { ...process.env, NO_COLOR: "1" };
  return spawnSync(process.execPath, [script, ...args], { encoding: "utf8", env, timeout: 60_000 });
}
