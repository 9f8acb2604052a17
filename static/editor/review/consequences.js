/** The order is solved again after each answer. What that changed beyond the answer itself is outlined and named. */

import { changesBetween } from "../state/changes.js";
import { formatNumbers } from "../wording.js";

/** @import {Workspace} from "../state/workspace.js" */

/** @param {Workspace} workspace */
export function showConsequences(workspace) {
  workspace.onSaved((operation, before) => {
    if (!operation.answer) return;
    const after = workspace.annotation;
    const { drawn, erased } = changesBetween(before, after);
    const answered = /** @type {number[]} */ (operation.segments ?? []);
    const pairs = [
      ...drawn.map((edge) => edge.map((index) => after.starts[index])),
      ...erased.map((edge) => edge.map((index) => before.starts[index])),
    ];
    const reordered = pairs.filter((starts) => {
      const [was, is] = [before, after].map((annotation) => {
        const [earlier, later] = starts.map((start) => annotation.segmentAt(start));
        // The halves of a cut follow each other.
        return earlier === later ? starts[0] < starts[1] : annotation.precedes(earlier, later);
      });
      const survives = starts.every((start) => after.startsSegment(start) && !answered.includes(start));
      return survives && was !== is;
    });
    if (!reordered.length) return;
    const segments = [...new Set(reordered.flat().map((start) => after.segmentAt(start)))];
    workspace.set({
      highlight: { tone: "changed", segments, edges: drawn },
      notice: {
        message: `Your answer also changed the order around ${formatNumbers(segments)}.`,
        actions: [{ label: "Undo", run: () => workspace.undo() }],
      },
    });
  });
}
