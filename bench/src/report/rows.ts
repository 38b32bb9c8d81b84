import { byteSize } from "@rlx/ir";
import type { TargetName } from "@rlx/runtime-cpu";
import { type Case, type Form, sizeOf, titleOf } from "../case.ts";
import type { EngineName, PeerName, Variant } from "../engines/engine.ts";
import type { Limits } from "../harness/probes.ts";
import type { Race } from "../harness/race.ts";

/** How many times faster RLX is than a peer. */
export interface Ratio {
  readonly peer: PeerName;
  readonly times: number;
}

/** One case on one of RLX's targets, set against its peers. Times are in milliseconds. */
export interface Row {
  readonly family: string;
  readonly title: string;
  readonly target: TargetName;
  readonly form: Form;
  readonly flops: number | undefined;
  readonly view: number | undefined;
  readonly dataSync: number | undefined;
  /** `view()` against onnxruntime-node or PyTorch, or on Wasm against onnxruntime-web. */
  readonly runtime: Ratio | undefined;
  /** `dataSync()` against the faster of jax-js and tfjs. */
  readonly javaScript: Ratio | undefined;
  readonly tfjs: Ratio | undefined;
  /** The shares of the limits that `view()` reaches. */
  readonly ofFma: number | undefined;
  readonly ofBandwidth: number | undefined;
}

export function timeOf({ timings }: Race, engine: EngineName, variant: Variant = "peer"): number | undefined {
  return timings.find((timing) => timing.engine === engine && timing.variant === variant)?.milliseconds;
}

export function rowsOf(benchmark: Case, race: Race, target: TargetName, limits: Limits | undefined): Row[] {
  const { family, flops, inputs, forms = ["eager"] } = benchmark;
  const inputBytes = Object.values(inputs).reduce((sum, { shape, dtype }) => sum + sizeOf(shape) * byteSize(dtype), 0);
  const bytes = (benchmark.bytesRead ?? inputBytes) + race.resultBytes;

  const againstFastest = (own: number | undefined, ...peers: PeerName[]): Ratio | undefined => {
    const ratios = peers.flatMap((peer) => {
      const time = timeOf(race, peer);
      return own && time ? [{ peer, times: time / own }] : [];
    });
    return ratios.sort((a, b) => a.times - b.times)[0];
  };

  return forms.map((form) => {
    const view = timeOf(race, target, `${form} view`);
    const dataSync = timeOf(race, target, `${form} dataSync`);
    const share = (work: number | undefined, perSecond: number | undefined): number | undefined =>
      work && perSecond && view ? work / (view / 1000) / perSecond : undefined;
    return {
      family,
      title: titleOf(benchmark),
      target,
      form,
      flops,
      view,
      dataSync,
      runtime: target === "wasm" ? againstFastest(view, "ort-web") : againstFastest(view, "ort-node", "pytorch"),
      javaScript: againstFastest(dataSync, "jax-js", "tfjs"),
      tfjs: againstFastest(dataSync, "tfjs"),
      ofFma: share(flops, limits?.flopsPerSecond),
      ofBandwidth: share(bytes, limits?.bytesPerSecond),
    };
  });
}

export interface Loss extends Ratio {
  readonly row: Row;
}

/** The rows where RLX is the slower, worst first. */
export function lossesOf(rows: readonly Row[], against: "runtime" | "javaScript"): Loss[] {
  return rows
    .flatMap((row) => (row[against] && row[against].times < 1 ? [{ row, ...row[against] }] : []))
    .sort((a, b) => a.times - b.times);
}
