/** Ordering by times, showing where the graph contradicts them, and saying what an edit did to them. */

import { byId, focusText, setText } from "../dom.js";
import { edgesAlong } from "../state/annotation.js";
import { formatNumbers, pluralize } from "../wording.js";
import { showTimeBadges } from "./time-badges.js";
import { describeContradiction } from "./time-warnings.js";

/** @import {Annotation} from "../state/annotation.js" */
/** @import {Workspace} from "../state/workspace.js" */

/** @param {Workspace} workspace */
export function setUpTimes(workspace) {
  if (!workspace.settings.times) return;
  showTimeBadges(workspace);
  showContradictions(workspace);
  offerFiguresThatFit(workspace);
  byId("order-by-times").addEventListener("click", () => {
    focusText();
    if (workspace.annotation.state.times?.undrawn) workspace.edit({ type: "order_by_times" }, "Order by times");
    else workspace.set({ notice: { message: "The graph already has all the order that the times give." } });
  });
  workspace.onSaved(({ type }, before) => {
    let message = "";
    if (type === "order_by_times") message = reordered(workspace, before);
    else if (type === "central") message = recounted(before, workspace.annotation);
    else if (type === "merge" || type === "group") message = lostInJoin(before, workspace.annotation);
    if (message) workspace.set({ notice: { message, actions: [{ label: "Undo", run: () => workspace.undo() }] } });
  });
}

/** @param {Workspace} workspace */
function offerFiguresThatFit(workspace) {
  const menu = byId("downloads");
  menu.addEventListener("beforetoggle", () => {
    const segments = workspace.annotation.state.times?.segments ?? [];
    for (const link of menu.querySelectorAll("a")) {
      const rows = { all: segments.length, timed: segments.filter(Boolean).length }[link.dataset.rows ?? ""];
      link.hidden = rows !== undefined && (!rows || rows > Number(menu.dataset.mostRows));
    }
  });
}

/** @param {Workspace} workspace */
function showContradictions(workspace) {
  byId("show-contradiction").addEventListener("click", () => {
    const { annotation } = workspace;
    const [pair] = annotation.state.times?.contradictions ?? [];
    const path = annotation.path(...pair);
    focusText();
    workspace.select(pair);
    workspace.set({ highlight: { tone: "cycle", segments: pair, edges: edgesAlong(path) } });
  });
  workspace.onChange(() => {
    const { times } = workspace.annotation.state;
    const [first, ...others] = times?.contradictions ?? [];
    const more = others.length ? ` And ${others.length} more.` : "";
    byId("contradictions").hidden = !first;
    setText(byId("contradiction"), times && first ? describeContradiction(times, first) + more : "");
    byId("order-by-times").hidden = !workspace.editable || !times;
    byId("order-by-times").classList.toggle("due", Boolean(times?.undrawn));
  });
}

/**
 * @param {Workspace} workspace
 * @param {Annotation} before
 */
function reordered(workspace, before) {
  const { drawn, erased } = workspace.highlightChanges(before);
  const kept = new Set(workspace.annotation.state.pins.pairs.map(String));
  const overruled = before.state.pins.pairs.filter((pin) => !kept.has(String(pin))).length;
  const pins = overruled ? ` The times overruled ${pluralize(overruled, "pin")}.` : "";
  return `Ordered by times: ${pluralize(drawn.length, "edge")} drawn, ${erased.length} removed.${pins}`;
}

/**
 * @param {Annotation} before
 * @param {Annotation} after
 */
function recounted(before, after) {
  const [old, times] = [before.state.times, after.state.times];
  if (!old || !times || times.central === null || times.central === old.central) return "";
  const distances = old.segments.flatMap((shown, index) => (shown?.time?.includes("P") ? index : []));
  if (!distances.length) return "";
  const opening = `${times.central + 1} is now the central event.`;
  const changed = distances.some((index) => old.segments[index]?.time !== times.segments[index]?.time);
  return changed
    ? `${opening} Distances are counted from it, and each still means the same moment.`
    : `${opening} No distance was changed, so check the times of ${formatNumbers(distances)}.`;
}

/**
 * A segment has one time, so a join of two timed segments gives one up.
 * @param {Annotation} before
 * @param {Annotation} after
 */
function lostInJoin(before, after) {
  const lost = (before.state.times?.segments ?? []).flatMap((shown, index) => {
    const holder = after.segmentAt(before.starts[index]);
    const joined =
      after.state.segments[holder].end > before.state.segments[index].end ||
      after.starts[holder] < before.starts[index];
    return joined && shown?.time && shown.time !== after.state.times?.segments[holder]?.time ? `“${shown.words}”` : [];
  });
  return lost.length ? `A segment has one time, so the join dropped ${lost.join(", ")}.` : "";
}
