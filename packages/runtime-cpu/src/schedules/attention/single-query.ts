import { laneTypeOf, loadElements, storeElements } from "../../elements/memory.ts";
import { expNonPositive } from "../../math/exponential.ts";
import { at } from "../../vector/assembler.ts";
import { laneBytes, type Vector } from "../../vector/builder.ts";
import type { Word } from "../../vector/program.ts";
import { Cursor } from "../cursor.ts";
import type { KernelBuilder } from "../kernel-builder.ts";
import { schedule } from "../launch.ts";
import { attentionAxes, countKeys, masked, normaliser, type Scoring, shiftFor } from "./keys.ts";

interface SingleQueryVariant extends Scoring {
  /** Both depths are dense and whole vectors. */
  readonly depthVectors: number;
  readonly valueVectors: number;
}

export const SINGLE_QUERY_KEYS = 256;
/** How many vectors of the output stay in registers during a pass over the keys. */
const OUTPUT_GROUP = 8;

const upTo = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

/**
 * One query against all its keys, as in decoding. Lanes run along the depth, so the cache streams through once.
 * Scratch memory holds a block of scores, the scaled query and the output.
 */
function attend(k: KernelBuilder, variant: SingleQueryVariant, index: Word): void {
  const { query, key } = attentionAxes(k);
  const [querySite, keySite, valueSite] = k.coreSites as [number, number, number];
  const { dtype } = k.blueprint.steps.at(-1)!;
  const type = laneTypeOf(dtype);
  const vectorBytes = k.lanes * laneBytes(type);
  const scores = k.pointer(k.workspace);
  const scoreAt = (place: Word) => at(scores, k.times(place, laneBytes(type)));
  const queryAt = (i: number) => at(scores, (SINGLE_QUERY_KEYS + k.lanes) * laneBytes(type) + i * vectorBytes);
  const outputAt = (i: number) => queryAt(variant.depthVectors + i);
  const placeOf = ({ addresses }: Cursor, site: number, i: number) =>
    at(addresses[site]!, i * k.lanes * k.blueprint.sites[site]!.bytes);
  const read = (cursor: Cursor, site: number, i: number): Vector => loadElements(k, dtype, placeOf(cursor, site, i));

  const [batch, number] = k.unravel(index, [0, k.blueprint.extents[query]!]);
  const row = Cursor.origin(k).movedOver(k.outerAxes, batch!).moved(query, number!);
  const count = countKeys(row, variant);
  const place = k.plus(number!, k.minus(count, k.extent(query)));
  const first = variant.window ? k.word("max", k.minus(place, k.read(variant.window)), 0) : 0;
  const end = variant.causal ? k.least(k.plus(place, 1), count) : count;

  const scale = k.load(type, k.slotAddress(variant.scale), { stride: 0 });
  for (const i of upTo(variant.depthVectors)) k.store(queryAt(i), k.mul(read(row, querySite, i), scale));
  for (const i of upTo(variant.valueVectors)) k.store(outputAt(i), k.constant(type, 0));
  const [peak, total] = [-Infinity, 0].map((start) => k.variable(k.constant(type, start)));

  k.range(first, end, SINGLE_QUERY_KEYS, (start) => {
    const keys = k.least(SINGLE_QUERY_KEYS, k.minus(end, start));
    const block = row.moved(key, start);
    const nextPeak = k.variable(peak!);
    k.range(0, keys, 1, (own) => {
      const cursor = block.moved(key, own);
      let sum = k.mul(k.load(type, queryAt(0)), read(cursor, keySite, 0));
      for (const i of upTo(variant.depthVectors).slice(1))
        sum = k.multiplyAdd(k.load(type, queryAt(i)), read(cursor, keySite, i), sum);
      const product = k.foldLanes(sum, (a, b) => k.add(a, b));
      const score = variant.hasMask ? masked(product, cursor) : product;
      k.store(scoreAt(own), score, { stride: 0 });
      k.assign(nextPeak, k.op("max", score, nextPeak));
    });
    k.store(scoreAt(keys), k.constant(type, -Infinity));

    const shift = shiftFor(k, nextPeak);
    const correction = expNonPositive(k, k.sub(peak!, shift));
    k.assign(peak!, nextPeak);
    k.assign(total!, k.mul(total!, correction));
    k.range(0, keys, k.lanes, (own) => {
      const weights = expNonPositive(k, k.sub(k.load(type, scoreAt(own)), shift));
      k.store(scoreAt(own), weights);
      k.assign(total!, k.add(total!, weights));
    });

    for (let done = 0; done < variant.valueVectors; done += OUTPUT_GROUP) {
      const group = upTo(variant.valueVectors).slice(done, done + OUTPUT_GROUP);
      const sums = group.map(() => k.variable(k.constant(type, 0)));
      k.range(0, keys, 1, (own) => {
        const [cursor, weight] = [block.moved(key, own), k.load(type, scoreAt(own), { stride: 0 })];
        for (const [n, sum] of sums.entries())
          k.assign(sum, k.multiplyAdd(weight, read(cursor, valueSite, group[n]!), sum));
      });
      for (const [n, i] of group.entries())
        k.store(outputAt(i), k.multiplyAdd(k.load(type, outputAt(i)), correction, sums[n]!));
    }
  });

  const factor = normaliser(
    k,
    k.foldLanes(total!, (a, b) => k.add(a, b)),
    variant,
  );
  for (const i of upTo(variant.valueVectors)) {
    storeElements(k, dtype, placeOf(row, k.blueprint.writes[0]!.site, i), k.mul(k.load(type, outputAt(i)), factor));
  }
}

export const launchSingleQuery = schedule("single query", (k, variant: SingleQueryVariant) =>
  k.range(k.parameters[1], k.parameters[2], 1, (index) => attend(k, variant, index)),
);
