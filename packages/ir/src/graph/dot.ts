import { opName } from "../ops/op.ts";
import type { Graph } from "./graph.ts";
import { formatAttributes, formatResults } from "./print.ts";

/** Boxes of text, joined by arrows that name the boxes by their place in the list. */
export interface Drawing {
  readonly name: string;
  readonly boxes: readonly { readonly lines: readonly string[]; readonly rounded?: boolean }[];
  readonly arrows: readonly { readonly from: number; readonly to: number; readonly label?: string }[];
}

/** Something other than a graph that `toDot` can draw, such as a plan. */
export interface Drawable {
  drawing(): Drawing;
}

/** A box for each node, then one for each output. */
function drawGraph(graph: Graph): Drawing {
  const { name, nodes, outputs } = graph;
  const boxOfValue = nodes.flatMap((node, box) => node.results.map(() => box));
  const readers = [...nodes.map((node) => node.inputs), ...outputs.map((output) => [output])];
  return {
    name,
    boxes: [
      ...nodes.map((node) => ({
        lines: [opName(node.op), ...formatAttributes(node.op), formatResults(node)],
        rounded: node.inputs.length === 0,
      })),
      ...outputs.map((_, n) => ({ lines: [`output ${n}`], rounded: true })),
    ],
    arrows: readers.flatMap((inputs, to) =>
      inputs.map((input) => ({
        from: boxOfValue[input.id]!,
        to,
        label: graph.node(input).results.length > 1 ? `%${input.id}` : undefined,
      })),
    ),
  };
}

/** Lines as one DOT string. Graphviz expands backslash escapes and HTML entities in it, so both are made plain. */
function quote(...lines: readonly string[]): string {
  const plain = lines.map((line) =>
    line
      .replace(/["\\]/g, "\\$&")
      .replaceAll("&", "&amp;")
      .replace(/\p{Cc}/gu, " "),
  );
  return `"${plain.join("\\n")}"`;
}

/** A graph or a plan in Graphviz's DOT language. */
export function toDot(subject: Graph | Drawable): string {
  const { name, boxes, arrows } = "drawing" in subject ? subject.drawing() : drawGraph(subject);
  return [
    `digraph ${quote(name)} {`,
    '  node [shape=box, fontname="monospace"];',
    ...boxes.map(({ lines, rounded }, n) => `  n${n} [label=${quote(...lines)}${rounded ? ", style=rounded" : ""}];`),
    ...arrows.map(({ from, to, label }) => `  n${from} -> n${to}${label ? ` [label=${quote(label)}]` : ""};`),
    "}",
  ].join("\n");
}
