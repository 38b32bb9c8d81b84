import { closeSync, openSync, writeSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Tensor } from "@rlx/tensor";
import { expect, onTestFinished, test } from "vitest";
import { loadSafetensors as loadInBrowser } from "../src/index.ts";
import {
  encodeNpz,
  encodeSafetensors,
  loadNpz,
  loadSafetensors,
  openSafetensors,
  type Progress,
  readBytes,
  refuseImpostor,
  withSource,
} from "../src/node.ts";
import { encodeHeader } from "../src/safetensors/header.ts";
import { CUBE, fixture, scratchFolder } from "./files.ts";

const counting = (first: number) => Tensor.wrap(new Int32Array(800_000).map((_, i) => first + i));
const TENSORS = { a: counting(0), b: counting(1), c: counting(2) };
const LARGE = await encodeSafetensors(TENSORS);

function expectTensors(actual: Record<string, Tensor>, expected: Record<string, Tensor> = TENSORS) {
  const bytes = (tensor: Tensor) => Buffer.from(tensor.dataSync().buffer);
  for (const [name, tensor] of Object.entries(expected)) expect(bytes(actual[name]!).equals(bytes(tensor))).toBe(true);
}

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

function ranges(bytes: Uint8Array, { most = bytes.length, starts = [] as number[] } = {}): RequestListener {
  return ({ headers }, response) => {
    const start = Number(/\d+/.exec(headers.range!)![0]);
    const part = bytes.subarray(start, start + most);
    starts.push(start);
    const range = `bytes ${start}-${start + part.length - 1}/${bytes.length}`;
    response.writeHead(206, { "content-range": range, "content-length": part.length }).end(part);
  };
}

const SERVERS: Record<string, (bytes: Uint8Array) => RequestListener> = {
  "has ranges": ranges,
  "cuts ranges short": (bytes) => ranges(bytes, { most: 1_000_000 }),
  "has no ranges": (bytes) => (_, response) => response.end(bytes),
  "gives no length": (bytes) => (_, response) => response.write(bytes, () => response.end()),
  compresses: (bytes) => (_, response) =>
    response.setHeader("content-encoding", "gzip").end(gzipSync(bytes, { level: 0 })),
};

test.each(Object.keys(SERVERS))("a server that %s", async (kind) => {
  const url = await serve(SERVERS[kind]!(LARGE));
  const reports: Progress[] = [];
  expectTensors(await loadInBrowser(url, { onProgress: (progress) => reports.push(progress) }));
  const loaded = reports.map((report) => report.loaded);
  expect(loaded).toEqual(loaded.toSorted((a, b) => a - b));
  expect(new Set(loaded).size).toBeGreaterThan(2);
  expect(reports.at(-1)).toEqual({ loaded: LARGE.length, total: LARGE.length });

  const file = await openSafetensors(url);
  expectTensors({ c: await file.read("c"), a: await file.read("a"), b: await file.read("b") });
  await file.close();
  expectTensors(await loadNpz(await serve(SERVERS[kind]!(await encodeNpz(TENSORS)))));
});

test("a whole file takes one request, and one tensor skips the others", async () => {
  const starts: number[] = [];
  const url = await serve(ranges(LARGE, { starts }));
  await loadSafetensors(url);
  const file = await openSafetensors(url);
  await file.read("c");
  await file.close();
  expect(starts).toEqual([0, 0, LARGE.length - 3_200_000]);
});

test("shards are fetched from beside their index", async () => {
  const url = await serve(({ url }, response) => response.end(fixture(/^\/main\/([^?]*)/.exec(url!)![1]!)));
  const tensors = await loadSafetensors(`${url}main/model.safetensors.index.json?download=true`);
  expect(tensors["a.weight"]!.toArray()).toEqual(CUBE);
});

test("a connection that breaks, and a file that changes, are errors", async () => {
  const breaks = await serve((_, response) => {
    response
      .writeHead(200, { "content-length": LARGE.length })
      .write(LARGE.subarray(0, 9000), () => response.destroy());
  });
  await expect(loadSafetensors(breaks)).rejects.toThrow(/cannot read http/);

  let version = 0;
  const changes = await serve((request, response) => ranges(LARGE)(request, response.setHeader("etag", version++)));
  const file = await openSafetensors(changes);
  await expect(file.read("c")).rejects.toThrow(/changed on the server/);
  await file.close();
});

test("a signal stops a load with its reason, also while the server is silent", async () => {
  const stalls = await serve((_, response) => {
    response.writeHead(200, { "content-length": LARGE.length }).write(LARGE.subarray(0, 9000));
  });
  await expect(loadSafetensors(stalls, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  for (const [load, bytes] of [
    [loadSafetensors, LARGE],
    [loadNpz, await encodeNpz(TENSORS)],
  ] as const) {
    const controller = new AbortController();
    const onProgress = ({ loaded }: Progress) => loaded > 1e6 && controller.abort("enough");
    await expect(load(new Blob([bytes]), { signal: controller.signal, onProgress })).rejects.toBe("enough");
  }
});

test("a tensor beyond 4 GiB is found in a sparse file", async () => {
  const gap = 5 * 2 ** 30;
  const entries = [
    { name: "huge", dtype: "f32", shape: [gap / 4], start: 0, end: gap },
    { name: "last", dtype: "u8", shape: [2], start: gap, end: gap + 2 },
  ] as const;
  const header = encodeHeader(entries, {});
  const path = join(scratchFolder(), "sparse");
  const descriptor = openSync(path, "w");
  writeSync(descriptor, header);
  writeSync(descriptor, Uint8Array.of(7, 9), 0, 2, header.length + gap);
  closeSync(descriptor);
  const file = await openSafetensors(path);
  expect((await file.read("last")).toArray()).toEqual([7, 9]);
  await file.close();
});

test("a reader of another format gets bounds, neighbours and the sniffing", async () => {
  const files = { "weights.bin": Buffer.from("<!DOCTYPE html>") };
  await withSource(
    Uint8Array.of(8, 9, 18),
    async ({ main, openBeside }) => {
      await refuseImpostor(main, "ONNX");
      expect(await readBytes(main, 1, 2)).toEqual(Uint8Array.of(9, 18));
      await expect(readBytes(main, 2, 2)).rejects.toThrow(/truncated/);
      await expect(refuseImpostor(await openBeside("weights.bin"), "ONNX")).rejects.toThrow(/ONNX file: it is an HTML/);
    },
    { files },
  );
});
