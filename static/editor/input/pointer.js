/** Clicking and hovering in the text, the graph and the timeline. */

import { cut, join } from "../actions/boundaries.js";
import { byId, closest, focusText } from "../dom.js";
import { previewLoss } from "../actions/moves.js";

/** @import {GraphPane} from "../graph/graph-pane.js" */
/** @import {Workspace} from "../state/workspace.js" */

/** @typedef {{bringIntoView(offset: number): void}} Pane */

// Long enough that crossing a segment on the way to another scrolls nothing.
const DWELL_MS = 450;
const CLICK_PIXELS = 6;

/**
 * @param {Workspace} workspace
 * @param {{text: Pane, graph: GraphPane, timeline: Pane}} panes
 */
export function setUpPointer(workspace, { text, graph, timeline }) {
  const area = byId("panes");
  let [dwelling, pressed] = [0, { x: 0, y: 0 }];
  /** @type {number | null} */
  let firstClicked = null;

  /**
   * @param {EventTarget | null} pointedAt
   * @param {number} offset
   */
  const showOnOtherSide = (pointedAt, offset) => {
    for (const pane of closest(pointedAt, "#segments") ? [graph, timeline] : [text]) pane.bringIntoView(offset);
  };

  area.addEventListener("pointerdown", (event) => {
    pressed = event;
    clearTimeout(dwelling);
  });
  area.addEventListener("pointerup", ({ target }) => closest(target, ".scrolls") && focusText());
  area.addEventListener("click", (event) => {
    if (Math.hypot(event.x - pressed.x, event.y - pressed.y) > CLICK_PIXELS) return;
    const [token, fold] = [tokenOf(event.target), graph.foldAt(event.target)];
    if (fold.length) graph.unfold(fold);
    else if (event.detail < 2) {
      firstClicked = workspace.mode ? null : token;
      click(workspace, event, token);
      // Only the other side scrolls: what was clicked stays under the pointer.
      const { reveal } = workspace;
      workspace.set({ reveal: null });
      if (reveal !== null) showOnOtherSide(event.target, reveal);
    } else if (token !== null && token === firstClicked && workspace.canCut) {
      // The first click may have moved the text, so the second cuts only if it is on the same word.
      cut(workspace, workspace.annotation.text.offsets[token]);
    }
  });
  area.addEventListener("pointermove", ({ target, buttons }) => {
    const segment = buttons ? null : closest(target, "[data-start]");
    const hovered = segment && workspace.annotation.segmentAt(Number(segment.dataset.start));
    const token = tokenOf(target);
    if (workspace.mode?.name === "cutting" && token !== null && token !== workspace.caret)
      workspace.set({ caret: workspace.annotation.openingOf(token) });
    if (hovered === workspace.hovered) return;
    const aimed = closest(target, "[data-fold]") ? null : hovered;
    workspace.set({ hovered, ...(workspace.mode?.name === "picking" ? { target: aimed } : {}) });
    clearTimeout(dwelling);
    if (!segment) return;
    dwelling = setTimeout(() => showOnOtherSide(segment, Number(segment.dataset.start)), DWELL_MS);
  });
  area.addEventListener("pointerleave", () => {
    clearTimeout(dwelling);
    workspace.set({ hovered: null });
  });
  area.addEventListener("pointerover", ({ target }) => {
    const control = closest(target, ".delete");
    if (control) void previewLoss(workspace, { type: "disconnect", ...endsOf(control) }, control);
    else if (workspace.preview) workspace.set({ preview: null });
  });
}

/** @param {EventTarget | null} target */
function tokenOf(target) {
  const token = closest(target, "[data-token]");
  return token && Number(token.dataset.token);
}

/** @param {Element} part of an edge */
function endsOf(part) {
  const { earlier, later } = closest(part, ".edge")?.dataset ?? {};
  return { earlier: Number(earlier), later: Number(later) };
}

/**
 * @param {Workspace} workspace
 * @param {MouseEvent} event
 * @param {number | null} token
 */
function click(workspace, event, token) {
  const { annotation, mode } = workspace;
  const [row, edge, mark] = ["[data-start]", ".edge", "[data-cut]"].map((selector) => closest(event.target, selector));
  const segment = row && annotation.segmentAt(Number(row.dataset.start));
  if (mark && workspace.canCut && mode?.name !== "picking") cut(workspace, Number(mark.dataset.cut));
  else if (segment !== null && mode) mode.click(segment, token);
  else if (segment !== null && closest(event.target, "[data-join]")) join(workspace, [segment]);
  else if (segment !== null) select(workspace, segment, event);
  else if (edge) clickEdge(workspace, edge, Boolean(closest(event.target, ".delete")));
  else if (closest(event.target, ".scrolls") && !mode) workspace.select([]);
}

/**
 * @param {Workspace} workspace
 * @param {Element} edge
 * @param {boolean} deleting
 */
function clickEdge(workspace, edge, deleting) {
  const ends = endsOf(edge);
  const [earlier, later] = [ends.earlier, ends.later].map((start) => workspace.annotation.segmentAt(start));
  if (deleting) workspace.edit({ type: "disconnect", ...ends }, `Delete the edge from ${earlier + 1} to ${later + 1}`);
  else workspace.select([earlier, later]);
}

/**
 * @param {Workspace} workspace
 * @param {number} segment
 * @param {MouseEvent} event
 */
function select(workspace, segment, { shiftKey, ctrlKey, metaKey }) {
  if (shiftKey) workspace.extendSelection(segment);
  else if (ctrlKey || metaKey) workspace.toggleSelected(segment);
  else workspace.select([segment]);
}
