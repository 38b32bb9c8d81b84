import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { LEARNING_RATE } from "../case.ts";
import { type Engine, onlyStep } from "./engine.ts";

/** PyTorch has the training suite alone, and times its steps in its own process. */
export function openPyTorch(python: string, threads: number): Engine {
  const script = fileURLToPath(new URL("../pytorch.py", import.meta.url));
  const child = spawn(python, [script, String(threads)], { stdio: ["pipe", "pipe", "inherit"] });
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async (request: object): Promise<number[]> => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await replies.next();
    if (done) throw new Error(`${python} ended`);
    return JSON.parse(value);
  };

  return async ({ family, training }, operands) => {
    if (!training) return undefined;
    const plain = operands.map((operand) => ({ ...operand, data: Array.from(operand.data as Float32Array) }));
    let request: object = { case: { family, operands: plain, rate: LEARNING_RATE, ...training } };
    const step = async (): Promise<Float32Array> => {
      const loss = await ask(request);
      request = {};
      return Float32Array.from(loss);
    };
    return { steps: onlyStep(step), sample: (milliseconds) => ask({ milliseconds }) };
  };
}
