import type { Importer } from "../import/importer.ts";
import type { Term } from "../import/term.ts";
import * as a from "./attributes.ts";
import { type Operators, widening } from "./operator.ts";

const attributes = { ignore_index: a.number, reduction: a.oneOf("mean", "sum", "none") };

function negativeLogLikelihood(
  g: Importer,
  x: Term,
  target: Term,
  classWeights: Term | undefined,
  own: a.Values<typeof attributes>,
): Term {
  const labels = g.cast(g.conform(target, x.dims.toSpliced(1, 1)), "i64");
  const isIgnored = own.ignore_index === undefined ? g.constant(false) : g.eq(labels, g.like(labels, own.ignore_index));
  const classes = g.where(isIgnored, g.like(labels, 0), labels);
  const unlessIgnored = (term: Term): Term => g.where(isIgnored, g.like(x, 0), term);
  const weights = classWeights ? g.gather(classWeights, classes) : g.full(labels.dims, 1, x.shape.dtype);
  const picked = g.squeeze(g.gatherElements(x, g.unsqueeze(classes, 1), 1), 1);
  const losses = unlessIgnored(g.neg(g.mul(picked, weights)));
  if (own.reduction === "none") return losses;
  return own.reduction === "sum" ? g.sum(losses) : g.div(g.sum(losses), g.sum(unlessIgnored(weights)));
}

export const lossOperators: Operators = {
  NegativeLogLikelihoodLoss: widening(2, attributes, (g, [x, target, weights], own) =>
    negativeLogLikelihood(g, x, target, weights, own),
  ),
  SoftmaxCrossEntropyLoss: widening(2, attributes, (g, [scores, labels, weights], own) => {
    const logarithms = g.logSoftmax(scores, 1);
    return [negativeLogLikelihood(g, logarithms, labels, weights, own), logarithms];
  }),
};
