/** What differs between two states of the annotation. */

/** @import {Annotation} from "./annotation.js" */

/**
 * `segments` are all that were recut or retimed, or gained or lost an edge. Only `erased` counts by the segments of `before`.
 * @param {Annotation} before
 * @param {Annotation} after
 */
export function changesBetween(before, after) {
  const oldSpans = new Set(before.state.segments.map(({ start, end }) => `${start}-${end}`));
  const recut = after.state.segments.flatMap(({ start, end }, index) => (oldSpans.has(`${start}-${end}`) ? [] : index));
  const [drawn, erased] = [edgesOnlyIn(after, before), edgesOnlyIn(before, after)];
  const unlinked = erased.flat().map((index) => after.segmentAt(before.starts[index]));
  const retimed = after.starts.flatMap((start, index) =>
    timeOf(after, index) === (before.startsSegment(start) ? timeOf(before, before.segmentAt(start)) : "") ? [] : index,
  );
  const segments = [...new Set([...recut, ...retimed, ...drawn.flat(), ...unlinked])].sort((a, b) => a - b);
  return { recut, retimed, drawn, erased, segments };
}

/**
 * @param {Annotation} annotation
 * @param {number} index
 */
function timeOf({ state: { times } }, index) {
  return `${times?.segments[index]?.time ?? ""}${times?.central === index ? " central" : ""}`;
}

/**
 * @param {Annotation} annotation
 * @param {Annotation} other
 */
function edgesOnlyIn(annotation, other) {
  const theirs = new Set(other.state.edges.map((edge) => other.edgeKey(edge)));
  return annotation.state.edges.filter((edge) => !theirs.has(annotation.edgeKey(edge)));
}
