/** The commands for a segment's time, and the pins that they leave. */

import { typeTime } from "./time-dialog.js";

/** @import {Command} from "../actions/commands.js" */
/** @import {Annotation} from "../state/annotation.js" */
/** @import {Question} from "../types.js" */
/** @import {Workspace} from "../state/workspace.js" */

/**
 * @param {Workspace} workspace
 * @param {number[]} selected
 */
function canTime({ editable, annotation }, selected) {
  return editable && Boolean(annotation.state.times) && selected.length === 1;
}

/** @type {Command[]} */
export const TIME_COMMANDS = [
  {
    key: "D",
    help: "Type a segment's date, or its distance from the central event",
    needsTimes: true,
    offer: (workspace, selected) =>
      canTime(workspace, selected) && { label: "Time", run: () => typeTime(workspace, selected[0]) },
  },
  {
    key: "Shift+D",
    help: "Make a segment the central event, from which distances are counted",
    inMenu: true,
    needsTimes: true,
    offer: (workspace, selected) => {
      const [{ state, starts }, [index]] = [workspace.annotation, selected];
      const run = () =>
        workspace.edit({ type: "central", segment: starts[index] }, `Make ${index + 1} the central event`);
      const label = state.times?.central === index ? "Keep as the central event" : "Make it the central event";
      return canTime(workspace, selected) && { label, run };
    },
  },
];

/**
 * For a question about times, the way to an answer that it does not offer.
 * @param {Workspace} workspace
 * @param {Question} question
 */
export function ownAnswer(workspace, { topic, segments }) {
  if (topic === "time") {
    const run = () => typeTime(workspace, workspace.annotation.segmentAt(segments[0]));
    return { key: "E", label: "Another time…", run };
  }
  const message = "Select the segment that is the central event, and press Shift+D.";
  return { key: "E", label: "Another segment…", run: () => workspace.set({ notice: { message } }) };
}

/**
 * What is pinned about each segment's time, by its start offset.
 * @param {Annotation} annotation
 */
export function timePins(annotation) {
  const { pins, times } = annotation.state;
  const stated = new Set(pins.times?.map(([start]) => start));
  const starts = times ? annotation.starts.filter((start) => stated.has(start) || start === pins.central) : [];
  return new Map(
    starts.map((start) => {
      const index = annotation.segmentAt(start);
      const parts = [
        stated.has(start) && (times?.segments[index]?.words || "no time"),
        start === pins.central && "the central event",
      ];
      return [start, `${index + 1}: ${parts.filter(Boolean).join(", ")}`];
    }),
  );
}
