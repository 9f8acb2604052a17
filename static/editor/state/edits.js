/** What an operation rests on, so that it is never applied to something that its author did not see. */

/** @import {Annotation} from "./annotation.js" */
/** @import {Edit} from "./outbox.js" */
/** @import {Operation, Pair} from "../types.js" */

const SEGMENT_FIELDS = ["segment", "segments", "anchor", "until", "earlier", "later", "other", "others"];
// These were worked out from the whole graph as it stood.
const GRAPH_FIELDS = ["edges", "after", "before"];

/**
 * @param {Operation} operation
 * @param {string} label
 * @param {Annotation} seen
 * @returns {Edit}
 */
export function makeEdit(operation, label, seen) {
  const spans = namedSegments(operation).map((start) => seen.state.segments[seen.segmentAt(start)]);
  const segments = [...new Set(spans)].map(({ start, end }) => /** @type {Pair} */ ([start, end]));
  return { id: newId(), operation, label, segments, once: restsOnWholeGraph(operation) };
}

/**
 * The start offsets of the segments that an operation is about.
 * @param {Operation} operation
 */
export function namedSegments(operation) {
  const values = stepsOf(operation).flatMap((step) => SEGMENT_FIELDS.flatMap((field) => step[field]));
  return values.filter((value) => typeof value === "number");
}

/**
 * Whether an operation cuts or joins any of these segments.
 * @param {Operation} operation
 * @param {Pair[]} segments
 * @param {Annotation} annotation
 */
export function recuts(operation, segments, annotation) {
  const touched = stepsOf(operation).flatMap(({ type, offset }) => {
    if (type !== "split" && type !== "merge") return [];
    return [Number(offset), Number(offset) - 1].map((place) => annotation.starts[annotation.segmentAt(place)]);
  });
  return segments.some(([start]) => touched.includes(start));
}

/**
 * What a person typed for an operation. It is never dropped with a mere notice.
 * @param {Operation} operation
 */
export function typedText({ text, time }) {
  return String(text ?? time ?? "");
}

/** @param {Operation} operation */
function restsOnWholeGraph(operation) {
  return stepsOf(operation).some((step) => GRAPH_FIELDS.some((field) => field in step));
}

/** @param {Operation} operation */
function stepsOf(operation) {
  return operation.type === "group" ? /** @type {Operation[]} */ (operation.operations) : [operation];
}

/** `crypto.randomUUID` is missing on sites served without TLS. */
function newId() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("-");
}
