/** Adding and removing boundaries. */

import { groupOperations } from "./moves.js";
import { formatNumbers } from "../wording.js";

/** @import {Mode} from "../types.js" */
/** @import {Workspace} from "../state/workspace.js" */

/**
 * Cut, and select the second half: it is the one that is likely to need a place.
 * @param {Workspace} workspace
 * @param {number} word Its offset.
 */
export function cut(workspace, word) {
  const { annotation, outbox } = workspace;
  const offset = annotation.text.offsets[annotation.openingOf(annotation.tokenAt(word))];
  const underWay = outbox.waiting.findLast(({ operation }) => operation.offset === offset)?.operation.type;
  if (underWay ? underWay === "split" : annotation.startsSegment(offset)) return;
  const label = `Cut segment ${annotation.segmentAt(offset) + 1}`;
  if (workspace.edit({ type: "split", offset }, label)) workspace.set({ selection: [offset], cursor: offset });
}

/**
 * Join each segment to the one before it.
 * @param {Workspace} workspace
 * @param {number[]} segments
 */
export function join(workspace, segments) {
  const merges = segments.map((index) => ({ type: "merge", offset: workspace.annotation.starts[index] }));
  const last = workspace.outbox.waiting.at(-1)?.operation;
  if (last?.type === "merge" && last.offset === merges[0].offset) return;
  workspace.edit(groupOperations(merges), `Join ${formatNumbers(segments)} to the segment before`);
}

/**
 * Wait for the word to cut before: a click, or a caret moved by the arrow keys.
 * @param {Workspace} workspace
 */
export function pickWord(workspace) {
  const { offsets, candidates, direction } = workspace.annotation.text;

  /** @param {number} token */
  const moveTo = (token) => {
    const { annotation } = workspace;
    // A cut before a word in brackets is the cut before its bracket, so going forwards passes over the word.
    while (token > (workspace.caret ?? Infinity) && annotation.openingOf(token) === workspace.caret) token += 1;
    const caret = annotation.openingOf(Math.min(Math.max(token, 0), offsets.length - 1));
    workspace.set({ caret, reveal: offsets[caret] });
  };
  /**
   * @param {number} from
   * @param {boolean} forwards
   */
  const nextMark = (from, forwards) => {
    const open = candidates.filter((offset) => !workspace.annotation.startsSegment(offset));
    return forwards ? open.find((offset) => offset > from) : open.findLast((offset) => offset < from);
  };
  /** @type {Mode["press"]} */
  const press = ({ key }) => {
    const caret = workspace.caret ?? 0;
    if (key === "ArrowRight" || key === "ArrowLeft") {
      moveTo(caret + ((key === "ArrowRight") === (direction === "rtl") ? -1 : 1));
    } else if (key === "ArrowDown" || key === "ArrowUp") {
      moveTo(workspace.annotation.tokenAt(nextMark(offsets[caret], key === "ArrowDown") ?? offsets[caret]));
    } else if (key === "Enter") {
      // The caret stays, so that a whole text can be cut in one pass.
      cut(workspace, offsets[caret]);
      workspace.set({ mode, caret });
    } else return false;
    return true;
  };
  /** @type {Mode} */
  const mode = {
    name: "cutting",
    prompt: () => "Click the word that starts the new segment, or move by word (← →) or by clause (↑ ↓), then Enter.",
    press,
    click: (_, token) => token !== null && cut(workspace, offsets[token]),
  };
  workspace.enter(mode);
  const { start, end } = workspace.annotation.state.segments[workspace.selected.at(-1) ?? 0];
  const mark = nextMark(start, true) ?? end;
  moveTo(mark < end ? workspace.annotation.tokenAt(mark) : workspace.annotation.tokenAt(start) + 1);
}
