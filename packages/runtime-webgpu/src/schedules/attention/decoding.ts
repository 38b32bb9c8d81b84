import { type Dispatch, Shader } from "../../wgsl/shader.ts";
import { divide, movesInQuads, outerAxes, range, unravel, valueAt } from "../axes.ts";
import type { Context } from "../context.ts";
import { INDEPENDENT_THREADS } from "../map.ts";
import { BUSY_GROUPS } from "../row.ts";
import { type Attention, LOWEST, normalized, Scores, weight } from "./scores.ts";

/** A thread scores one key of each block, and then sums up to this many value columns. */
const [KEY_BLOCK, MOST_COLUMNS] = [64, 4];
const FEWEST_KEYS_IN_PART = 2 * KEY_BLOCK;

/** Keys in `count` parts of `length`. For each query and part, `buffer` holds the sums, then the peak and the total. */
interface Parts {
  readonly count: number;
  readonly length: number;
  readonly buffer: number | undefined;
}

/** A row is one query of one batch element. Returns its query, and the coordinates of both. */
function locate(shader: Shader, { kernel, axes }: Attention, row: string) {
  const coordinates = unravel(shader, kernel, [...outerAxes(kernel), axes.query], row);
  return { coordinates, query: coordinates.get(axes.query)! };
}

function dotProduct(shader: Shader, { kernel, axes, sizes, accesses }: Attention, scores: Scores, key: string): string {
  const inQuads = [accesses.q, accesses.k].every((access) => movesInQuads(kernel, access, axes.depth));
  const sum = shader.var(inQuads ? "vec4f()" : "0f");
  shader.loop(0, shader.size(sizes.depth), inQuads ? 4 : 1, (level) => {
    const factors = [accesses.q, accesses.k].map((access) => {
      const place = scores.place(access, [
        [axes.key, key],
        [axes.depth, level],
      ]);
      return shader.memory(access.buffer).call(inQuads ? "loadQuad" : "load", place);
    });
    shader.line(`${sum} = fma(${factors.join(", ")}, ${sum});`);
  });
  return inQuads ? `dot(${sum}, vec4(1.0))` : sum;
}

function storeOutput(
  shader: Shader,
  attention: Attention,
  row: string,
  column: string,
  sum: string,
  total: string,
): void {
  const { axes, accesses } = attention;
  const coordinates = new Map(locate(shader, attention, row).coordinates).set(axes.valueDepth, column);
  const place = valueAt(shader, accesses.output, coordinates);
  shader.line(`${shader.memory(accesses.output.buffer).call("store", place, normalized(attention, sum, total))};`);
}

/** A workgroup takes one query and one part of the keys. */
function attendToParts(attention: Attention, context: Context, parts: Parts): Dispatch {
  const { axes, sizes, accesses } = attention;
  const shader = new Shader(context, KEY_BLOCK);
  const perThread = Math.min(Math.ceil(sizes.valueDepth / KEY_BLOCK), MOST_COLUMNS);
  const valueBlocks = Math.ceil(sizes.valueDepth / KEY_BLOCK / perThread);
  const [record, valueBlock] = divide(shader, "group", shader.size(valueBlocks));
  const [row, part] = divide(shader, record, shader.size(parts.count));
  const { coordinates, query } = locate(shader, attention, row);
  const scores = new Scores(shader, attention, coordinates);
  const [seenFrom, seenTo] = scores.keysSeenBy(query, 1);
  const [length, width] = [shader.size(parts.length), shader.size(sizes.valueDepth)];
  const end = shader.let(`min((${part} + 1) * ${length}, ${seenTo})`);
  const columns = range(perThread).map((i) =>
    shader.let(`(${valueBlock} * ${perThread} + ${i}) * ${KEY_BLOCK} + thread`),
  );
  const [peak, total, sums] = [shader.var(LOWEST), shader.var("0f"), columns.map(() => shader.var("0f"))];
  const [scored, weights] = ["scored", "weights"].map((name) => shader.workgroupArray(name, "f32", KEY_BLOCK));

  shader.loop(`max(${part} * ${length}, ${seenFrom})`, end, KEY_BLOCK, (first) => {
    const count = shader.let(`min(${end} - ${first}, ${KEY_BLOCK})`);
    const key = shader.let(`${first} + min(thread, ${count} - 1)`);
    const score = scores.score(dotProduct(shader, attention, scores, key), query, key);
    shader.line(`${scored}[thread] = ${score};`);
    shader.barrier();
    const raised = shader.var(peak);
    shader.loop(0, count, 1, (i) => shader.line(`${raised} = max(${raised}, ${scored}[${i}]);`));
    shader.line(`${weights}[thread] = ${weight(score, raised)};`);
    shader.barrier();
    const [blockTotal, ...blockSums] = [total, ...sums].map(() => shader.var("0f"));
    shader.loop(0, count, 1, (i) => {
      shader.line(`${blockTotal} += ${weights}[${i}];`);
      for (const [c, sum] of blockSums.entries()) {
        const value = scores.load(accesses.v, [
          [axes.key, `${first} + ${i}`],
          [axes.valueDepth, `min(${columns[c]}, ${width} - 1)`],
        ]);
        shader.line(`${sum} = fma(${weights}[${i}], ${value}, ${sum});`);
      }
    });
    const shrink = shader.let(weight(peak, raised));
    for (const [c, sum] of sums.entries()) shader.line(`${sum} = fma(${sum}, ${shrink}, ${blockSums[c]});`);
    shader.line(`${total} = fma(${total}, ${shrink}, ${blockTotal}); ${peak} = ${raised};`);
  });

  const put = (place: string, value: string) =>
    shader.line(`${shader.memory(parts.buffer!).call("store", `${record} * (${width} + 2) + ${place}`, value)};`);
  for (const [c, column] of columns.entries()) {
    shader.if(`${column} < ${width}`, () =>
      parts.buffer === undefined ? storeOutput(shader, attention, row, column, sums[c]!, total) : put(column, sums[c]!),
    );
  }
  if (parts.buffer !== undefined) {
    shader.if(`${columns[0]} == 0`, () => {
      put(width, peak);
      put(`${width} + 1`, total);
    });
  }
  return shader.finish(sizes.batch * sizes.queries * parts.count * valueBlocks);
}

/** A thread for each output, which brings the parts' sums to one peak. */
function joinParts(attention: Attention, context: Context, parts: Parts): Dispatch {
  const { batch, queries, valueDepth } = attention.sizes;
  const shader = new Shader(context, INDEPENDENT_THREADS);
  const [width, count] = [shader.size(valueDepth), shader.size(parts.count)];
  const [row, column] = divide(shader, shader.item(batch * queries * valueDepth), width);
  const get = (part: string, place: string) =>
    shader.memory(parts.buffer!).call("load", `(${row} * ${count} + ${part}) * (${width} + 2) + ${place}`);
  const [peak, total, sum] = [shader.var(LOWEST), shader.var("0f"), shader.var("0f")];
  shader.loop(0, count, 1, (part) => shader.line(`${peak} = max(${peak}, ${get(part, width)});`));
  shader.loop(0, count, 1, (part) => {
    const shrink = shader.let(weight(get(part, width), peak));
    shader.line(`${sum} += ${shrink} * ${get(part, column)}; ${total} += ${shrink} * ${get(part, `${width} + 1`)};`);
  });
  storeOutput(shader, attention, row, column, sum, total);
  return shader.finish(Math.ceil((batch * queries * valueDepth) / shader.threads));
}

/** For too few queries to fill a tile. The keys are split instead, so that a long cache still fills the GPU. */
export function decodingAttention(attention: Attention, context: Context): Dispatch[] {
  const { batch, queries, keys, valueDepth } = attention.sizes;
  const wanted = Math.min(Math.floor((2 * BUSY_GROUPS) / (batch * queries)), Math.floor(keys / FEWEST_KEYS_IN_PART));
  if (wanted <= 1) return [attendToParts(attention, context, { count: 1, length: keys, buffer: undefined })];
  const length = KEY_BLOCK * Math.ceil(keys / wanted / KEY_BLOCK);
  const count = Math.ceil(keys / length);
  const parts = { count, length, buffer: context.temporary("f32", [batch * queries, count, valueDepth + 2]) };
  return [attendToParts(attention, context, parts), joinParts(attention, context, parts)];
}
