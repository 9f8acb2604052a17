/** What is wrong with an annotation's times, in words. */

import { pluralize } from "../wording.js";

/** @import {Pair, Times} from "../types.js" */

const LISTED_CONTRADICTIONS = 3;

/**
 * @param {Times} times
 * @param {Pair} pair
 */
export function describeContradiction({ segments }, pair) {
  const [earlier, later] = pair.map((index) => `${index + 1} (${segments[index]?.words || "the central event"})`);
  return `The graph puts ${earlier} before ${later}, but their times say the opposite.`;
}

/**
 * What Submit warns of.
 * @param {Times | undefined} times
 */
export function timeWarnings(times) {
  if (!times) return [];
  const warnings = times.contradictions
    .slice(0, LISTED_CONTRADICTIONS)
    .map((pair) => describeContradiction(times, pair));
  const more = times.contradictions.length - warnings.length;
  if (more) warnings.push(`The graph and the times disagree in ${pluralize(more, "more place")}.`);
  if (times.central === null) warnings.push("No segment is the central event. Select one and press Shift+D.");
  return warnings;
}
