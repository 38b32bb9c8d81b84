import { is } from "../vector/assembler.ts";
import type { Vector } from "../vector/builder.ts";
import type { Word } from "../vector/program.ts";
import type { KernelBuilder } from "./kernel-builder.ts";
import type { Point } from "./point.ts";
import type { Span } from "./tiles.ts";

/**
 * Nested loops over spans. Before each one, it evaluates what `steps` need that neither that loop nor a later one
 * changes. `deeper` are the axes that `body` loops over.
 */
export function forEachPoint(
  point: Point,
  spans: readonly Span[],
  { steps, deeper }: { steps: readonly number[]; deeper: readonly number[] },
  body: (point: Point) => void,
): void {
  point.hoist(steps, [...spans.map(({ axis }) => axis), ...deeper]);
  const [span, ...rest] = spans;
  if (!span) body(point);
  else {
    point.cursor.k.range(span.start, span.end, 1, (index) =>
      forEachPoint(point.moved(span.axis, index), rest, { steps, deeper }, body),
    );
  }
}

/**
 * How a loop handles a last vector that is not full.
 * - `overlap`: it steps back so that it is full, and visits some points twice. That needs no masked access and no
 *   second copy of the body, but the axis must be at least one vector long.
 * - `partial`: only its first lanes touch memory.
 */
export type Ending = "overlap" | "partial";

export const endingFor = (extent: number, lanes: number): Ending => (extent >= lanes ? "overlap" : "partial");

export interface VectorVisit {
  readonly point: Point;
  readonly index: Word;
  /** Its place among the vectors of one unrolled pass. */
  readonly copy: number;
  /** A mask of the lanes that are new, where some may not be. */
  fresh?(): Vector;
}

/** Loops over the vectors of a span along the vector axis. */
export function forEachVector(
  point: Point,
  { axis, start, end }: Span,
  { ending, unroll }: { ending: Ending; unroll: number },
  body: (visit: VectorVisit) => void,
): void {
  const k: KernelBuilder = point.cursor.k;
  const index = k.counter(start);
  const fullVectors = (copies: number) =>
    k.while(is.le(index, k.minus(end, copies * k.lanes)), () => {
      const first = point.moved(axis, index);
      for (let copy = 0; copy < copies; copy++) body({ point: first.moved(axis, copy * k.lanes), index, copy });
      k.advance(index, copies * k.lanes);
    });
  if (unroll > 1) fullVectors(unroll);
  if (ending === "partial") {
    fullVectors(1);
    k.if(is.lt(index, end), () => {
      const count = k.minus(end, index);
      const fresh = () => k.compare("lt", k.laneNumbers(), k.splat(count));
      body({ point: point.moved(axis, index, count), index, copy: 0, fresh });
    });
    return;
  }
  const lastStart = k.minus(end, k.lanes);
  k.while(is.lt(index, end), () => {
    const own = k.least(index, lastStart);
    const fresh = () => k.compare("lt", k.splat(k.minus(k.minus(index, own), 1)), k.laneNumbers());
    body({ point: point.moved(axis, own), index: own, copy: 0, fresh });
    k.advance(index, k.lanes);
  });
}
