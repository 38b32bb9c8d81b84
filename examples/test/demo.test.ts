import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { readText } from "../char-gpt/text.ts";
import { runExample } from "./run-example.ts";

const folder = mkdtempSync(join(tmpdir(), "demo-"));
afterAll(() => rmSync(folder, { recursive: true }));

function fileOf(contents: string | Uint8Array): string {
  const path = join(folder, "my text.txt");
  writeFileSync(path, contents);
  return path;
}

/** 650 characters, the fewest that will do. */
const TEXT = "café 日本 🙂\n".repeat(65);

test("the demo trains, and shows its speed, its loss and a sample in a pipe", () => {
  const { status, stdout, stderr } = runExample("demo", "--seconds", "1");
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout).toMatch(/100% +step \d+ +loss [\d.]+ +[\d,]+ tokens\/s\n.*└─+ \d+ steps.*A sample.{480}/s);
  expect([stdout.includes("\r"), stdout.includes("\x1b")]).toEqual([false, false]);
  const [firstLoss, lastLoss] = [/loss ([\d.]+)/, /([\d.]+) on text/].map((pattern) =>
    Number(pattern.exec(stdout)?.[1]),
  );
  expect(lastLoss).toBeLessThan(firstLoss);
});

test("it trains on a file's characters, whole", () => {
  const { status, stdout } = runExample("demo", fileOf(TEXT), "--seconds", "0.1");
  expect([status, stdout.includes("\ufffd")]).toEqual([0, false]);
  expect(stdout).toContain("my text.txt: 650 characters, 9 of them different");
});

test.each([
  ["a byte order mark and CRLF", `\ufeff${TEXT.replaceAll("\n", "\r\n")}`],
  ["CR and separate accents", TEXT.replaceAll("\n", "\r").normalize("NFD")],
  ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
])("a file with %s is the same text", async (_, contents) => {
  expect(await readText(fileOf(contents))).toBe(TEXT);
});

test.each([
  [/has 0 characters/, ""],
  [/has 649 characters, and at least 650/, TEXT.slice(1)],
  [/not text in UTF-8/, Buffer.from("café ".repeat(200), "latin1")],
  [/not text in UTF-8/, new Uint8Array(1000)],
])("a file is refused that %s", async (message, contents) => {
  await expect(readText(fileOf(contents))).rejects.toThrow(message);
});

test.each([
  [[join(folder, "missing")], 1, /^demo: cannot train on .*missing: there is no such file\n$/],
  [["--seconds", "soon"], 2, /usage: pnpm demo/],
])("bad arguments get a message and a status: %#", (args, code, message) => {
  const { status, stderr } = runExample("demo", ...args);
  expect([status, stderr]).toEqual([code, expect.stringMatching(message)]);
});
