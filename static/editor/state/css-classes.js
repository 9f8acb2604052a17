/** The classes that a segment or an edge wears. The text, the graph and the timeline share them, and so stay linked. */

import { edgesAlong } from "./annotation.js";

/** @import {Pair} from "../types.js" */
/** @import {Workspace} from "./workspace.js" */

/** @param {Record<string, unknown>} flags */
export function classNames(flags) {
  return Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
}

/**
 * @param {Workspace} workspace
 * @returns {(index: number) => string}
 */
export function segmentClasses(workspace) {
  const { annotation, selected, cursor, hovered, target, question } = workspace;
  const highlight = workspace.preview ?? workspace.highlight;
  const ordered = workspace.settings.layers !== "segments";
  const [chosen, lit, onPath] = [new Set(selected), new Set(highlight?.segments), new Set(selectedPath(workspace))];
  const isolated = new Set(ordered ? annotation.isolated : []);
  const atCursor = cursor !== null && selected.length ? annotation.segmentAt(cursor) : null;
  const departing = new Map(ordered ? annotation.state.departures : []);
  const unsent = workspace.outbox.stalled ? workspace.outbox.waiting : [];
  const waiting = new Set(unsent.flatMap(({ segments }) => segments.map(([start]) => start)));
  const [only] = selected.length === 1 && ordered ? selected : [];

  /** @param {number} index */
  const relation = (index) => {
    if (only === undefined || only === index) return "";
    if (annotation.precedes(index, only)) return "earlier";
    return annotation.precedes(only, index) ? "later" : "unordered";
  };
  const added = workspace.decorations.classes.map((prepare) => prepare());
  return (index) =>
    `${relation(index)} ${added.map((classesOf) => classesOf(index)).join(" ")} ${classNames({
      selected: chosen.has(index),
      cursor: index === atCursor,
      hovered: index === hovered,
      target: index === target,
      "on-path": onPath.has(index),
      asked: question?.segments.includes(annotation.starts[index]),
      [`departs departs-${departing.get(index)}`]: departing.has(index),
      isolated: isolated.has(index),
      pinned: annotation.pinnedSegments.has(annotation.starts[index]),
      waiting: waiting.has(annotation.starts[index]),
      [highlight?.tone ?? "lit"]: lit.has(index),
    })}`;
}

/**
 * @param {Workspace} workspace
 * @returns {(edge: Pair) => string}
 */
export function edgeClasses(workspace) {
  const { annotation } = workspace;
  const highlight = workspace.preview ?? workspace.highlight;
  const path = selectedPath(workspace);
  const [lit, onPath] = [new Set(highlight?.edges.map(String)), new Set(edgesAlong(path).map(String))];
  const doubted = new Set(workspace.questions.flatMap(({ segments }) => segments));
  return (edge) =>
    classNames({
      pinned: annotation.isPinned(edge),
      doubtful: edge.some((end) => doubted.has(annotation.starts[end])) && !annotation.isPinned(edge),
      "on-path": onPath.has(String(edge)),
      selected: path.length === 2 && onPath.has(String(edge)),
      [highlight?.tone ?? "lit"]: lit.has(String(edge)),
    });
}

/** @param {Workspace} workspace */
export function selectedPath({ annotation, selected }) {
  return selected.length === 2 ? annotation.path(selected[0], selected[1]) : [];
}
