import { expect, test } from "vitest";
import { einsum, graph, ShapeError, Tensor } from "../src/index.ts";
import { useWatchedDevice } from "./devices.ts";

useWatchedDevice();

const SIZES: Record<string, number> = { a: 2, b: 3, i: 2, j: 3, k: 4, l: 2, I: 2, u: 1, z: 0 };
const operand = (term: string, seed: number): Tensor =>
  Tensor.randInt(
    [...term].map((label) => SIZES[label]!),
    seed,
    -4,
    5,
    "i32",
  );

/** Loops over every combination of labels. */
function bruteForce(terms: string[], output: string, tensors: Tensor[]): number[] {
  const labels = [...new Set(terms.join(""))];
  const data = tensors.map((tensor) => tensor.dataSync());
  const result: number[] = Array([...output].reduce((size, label) => size * SIZES[label]!, 1)).fill(0);
  const visit = (at: Record<string, number>, [label, ...rest]: string[]): void => {
    const place = (term: string): number => [...term].reduce((flat, each) => flat * SIZES[each]! + at[each]!, 0);
    if (label) for (let i = 0; i < SIZES[label]!; i++) visit({ ...at, [label]: i }, rest);
    else result[place(output)]! += terms.reduce((product, term, n) => product * Number(data[n]![place(term)]), 1);
  };
  visit({}, labels);
  return result;
}

test.each([
  ["ij,jk->ik"],
  ["bij,bkj->kbi"],
  ["ij->ji"],
  ["ijk->j"],
  ["i,j->ij"],
  ["ij,ij->ij"],
  [",i->i"],
  ["ii->i"],
  ["ijii,kjk->k"],
  ["ij,jk,kl,li->"],
  ["ij,ik,il->jkl"],
  ["iz,zj->ij"],
  ["ij,jk,kl,la,ab,bi,ij,jk,kl,l->a"],
  ["ij, jk", "ij,jk->ik"],
  ["jI", "jI->Ij"],
  ["ii", "ii->"],
  ["...ij,...jk", "abij,bjk->abik"],
  ["i...j,j->...i", "iabj,j->abi"],
  ["...i->i", "abi->i"],
  ["...i,...i->...", "aui,bi->ab"],
  ["ij,jk->ik", "iu,jk->ik"],
])("%s", (spec, explicit = spec) => {
  const [left, output] = explicit.split("->") as [string, string];
  const terms = left.split(",");
  const tensors = terms.map(operand);
  const result = einsum(spec, ...tensors);
  expect(result.shape).toEqual([...output].map((label) => SIZES[label]));
  expect([...result.dataSync()]).toEqual(bruteForce(terms, output, tensors));
});

test.each([3, 12])("a chain of %i matrices and a vector makes only vectors", (count) => {
  const letters = "abcdefghijklm";
  const terms = [...Array.from({ length: count }, (_, i) => letters.slice(i, i + 2)), letters[count]!];
  const g = graph("chain", (s) =>
    einsum(
      `${terms.join()}->a`,
      ...terms.map((term) =>
        s.inputDyn(
          term,
          [...term].map(() => 50),
        ),
      ),
    ),
  );
  const products = g.nodes.filter(({ op }) => op.kind === "matmul");
  expect(products.map(({ results }) => results[0]!.shape.numElements)).toEqual(Array(count).fill(50));
});

test("sizes may be symbolic", () => {
  graph("g", (s) => {
    const scores = einsum("bid,bjd->bij", s.inputDyn("q", ["b", "n", 4]), s.inputDyn("k", ["b", "m", 4]));
    expect(scores.dims).toEqual(["b", "n", "m"]);
    return scores;
  });
});

test.each([
  ["ij,jk", /names 2 operands, but got 1/],
  ["i", /rank is 2/],
  ["i1", /a term is letters/],
  ["......", /at most one/],
  ["ij->k", /in no operand/],
  ["ij->ii", /repeats/],
  ["ij->i->j", /more than one/],
  ["ii", /"i" differ in size among i32\[2, 3\]/],
])("%s is refused", (spec, message) => {
  expect(() => einsum(spec, operand("ij", 0))).toThrow(ShapeError);
  expect(() => einsum(spec, operand("ij", 0))).toThrow(new RegExp(`^einsum: .*${message.source}`));
});
