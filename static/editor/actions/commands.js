/** What can be done with the selection. The action bar, the keys and the shortcut sheet all read this one list. */

import { join, pickWord } from "./boundaries.js";
import { writeNote } from "./notes.js";
import { groupOperations, pickTarget, place } from "./moves.js";
import { checkToHere } from "../review/checking.js";
import { TIME_COMMANDS, timePins } from "../times/time-commands.js";
import { formatNumbers } from "../wording.js";

/** @import {Placement} from "./moves.js" */
/** @import {Action} from "../types.js" */
/** @import {Workspace} from "../state/workspace.js" */

/**
 * `offer` gives the action that the command stands for just now, or something falsy where it does not apply.
 * A `inMenu` command has its button under “More”.
 * @typedef {{key: string, help: string, inMenu?: boolean, needsTimes?: boolean, offer: Offer}} Command
 * @typedef {(workspace: Workspace, selected: number[]) => Action | false | null} Offer
 */

/**
 * @param {string} label
 * @param {Placement} placement
 * @returns {Offer}
 */
function picked(label, placement) {
  return (workspace, selected) =>
    workspace.canOrder &&
    selected.length < workspace.annotation.size && { label, run: () => pickTarget(workspace, placement) };
}

/** @type {Offer} */
function background(workspace, selected) {
  const { annotation, backgroundAnchor } = workspace;
  const central = backgroundAnchor === null ? annotation.state.central : annotation.segmentAt(backgroundAnchor);
  if (central === null || selected.includes(central)) return picked("Background", "background")(workspace, selected);
  const run = () => place(workspace, selected, "background", [central]);
  return workspace.canOrder && { label: `Background to ${central + 1}`, run };
}

/** @type {Offer} */
function sameTime(workspace, selected) {
  if (selected.length === 1) return picked("Same time", "same_time")(workspace, selected);
  const [anchor, ...others] = selected.map((index) => workspace.annotation.starts[index]);
  // One by one, since a group that is moved together keeps its inner order.
  const moves = others.map((start) => ({ type: "move", segments: [start], placement: "same_time", anchor }));
  const run = () => workspace.edit(groupOperations(moves), `Put ${formatNumbers(selected)} at the same time`);
  return workspace.canOrder && { label: `Same time as ${selected[0] + 1}`, run };
}

/** @type {Offer} */
function chain(workspace, selected) {
  const run = () =>
    workspace.edit({ type: "chain", segments: startsOf(workspace, selected) }, `Chain ${formatNumbers(selected)}`);
  return workspace.canOrder && selected.length > 1 && { label: "Chain", run };
}

/** @type {Offer} */
function edge(workspace, selected) {
  if (selected.length === 1) return picked("Edge to", "edge")(workspace, selected);
  if (!workspace.canOrder || selected.length > 2 || workspace.annotation.path(selected[0], selected[1]).length)
    return null;
  return {
    label: `Edge ${selected[0] + 1} → ${selected[1] + 1}`,
    run: () => place(workspace, [selected[0]], "edge", [selected[1]]),
  };
}

/**
 * A command on two segments that are ordered.
 * @param {(workspace: Workspace, earlier: number, later: number) => Action | false} offer
 * @returns {Offer}
 */
function onOrderedPair(offer) {
  return (workspace, selected) => {
    const path = workspace.canOrder && selected.length === 2 ? workspace.annotation.path(selected[0], selected[1]) : [];
    return path.length > 0 && offer(workspace, path[0], path[path.length - 1]);
  };
}

const unorder = onOrderedPair((workspace, earlier, later) => ({
  label: "Unorder",
  run: () => place(workspace, [later], "unordered", [earlier]),
}));

const reverse = onOrderedPair((workspace, earlier, later) => {
  const [other, segment] = startsOf(workspace, [earlier, later]);
  const operation = { type: "relate", segment, other, relation: "forward" };
  return { label: "Reverse", run: () => workspace.edit(operation, `Put ${later + 1} before ${earlier + 1}`) };
});

const deleteEdge = onOrderedPair((workspace, from, to) => {
  const [earlier, later] = startsOf(workspace, [from, to]);
  const loses = { type: "disconnect", earlier, later };
  const run = () => workspace.edit(loses, `Delete the edge from ${from + 1} to ${to + 1}`);
  return workspace.annotation.hasEdge(from, to) && { label: "Delete edge", loses, run };
});

/** @type {Offer} */
function merge(workspace, selected) {
  const chosen = new Set(selected);
  const joined = selected.filter((index) => (selected.length === 1 ? index > 0 : chosen.has(index - 1)));
  return workspace.canCut && joined.length > 0 && { label: "Join", run: () => join(workspace, joined) };
}

/** @type {Offer} */
function confirm(workspace, selected) {
  const [offset] = startsOf(workspace, selected);
  const run = () => workspace.edit({ type: "confirm", offset }, `Keep the boundary before ${selected[0] + 1}`);
  return workspace.canCut && selected.length === 1 && selected[0] > 0 && { label: "Keep boundary", run };
}

/** @type {Offer} */
function release(workspace, selected) {
  const { annotation } = workspace;
  const segments = startsOf(workspace, selected);
  const cuts = selected.length === 1 ? segments.filter((start) => annotation.pinnedCuts.has(start)) : [];
  const timed = selected.length === 1 ? segments.filter((start) => timePins(annotation).has(start)) : [];
  const releases = [
    { type: "release", segments },
    ...cuts.map((offset) => ({ type: "release", offset })),
    ...timed.map((segment) => ({ type: "release", segment })),
  ];
  const pinned = cuts.length + timed.length > 0 || segments.every((start) => annotation.pinnedSegments.has(start));
  const run = () => workspace.edit(groupOperations(releases), `Release the pins of ${formatNumbers(selected)}`);
  return workspace.editable && pinned && { label: "Release pins", run };
}

/**
 * @param {"segment" | "boundary"} target
 * @returns {Offer}
 */
function note(target) {
  const label = target === "segment" ? "Note" : "Note on the boundary";
  return (workspace, selected) => {
    const run = () => writeNote(workspace, workspace.annotation.starts[selected[0]], target);
    return workspace.editable && selected.length === 1 && (target === "segment" || selected[0] > 0) && { label, run };
  };
}

/** @type {Offer} */
function cutInside(workspace, selected) {
  return workspace.canCut && selected.length === 1 && { label: "Cut", run: () => pickWord(workspace) };
}

/**
 * @param {Workspace} workspace
 * @param {number[]} indices
 */
function startsOf({ annotation }, indices) {
  return indices.map((index) => annotation.starts[index]);
}

/** @type {Command[]} */
export const COMMANDS = [
  { key: "A", help: "Move just after a segment", offer: picked("After", "after") },
  { key: "B", help: "Move just before a segment", offer: picked("Before", "before") },
  { key: "S", help: "Same time as a segment; with several selected, as the one selected first", offer: sameTime },
  { key: "G", help: "Background to the central event", offer: background },
  {
    key: "Shift+G",
    help: "Background to another segment",
    inMenu: true,
    offer: picked("Background to another", "background"),
  },
  { key: "W", help: "Move between two segments", inMenu: true, offer: picked("Between", "between") },
  { key: "C", help: "Chain the selection in reading order", offer: chain },
  { key: "E", help: "Draw an edge to a segment; with two selected, from the first to the second", offer: edge },
  { key: "U", help: "Unorder two selected segments, keeping the rest", offer: unorder },
  { key: "O", help: "Give two selected segments the opposite order", offer: reverse },
  { key: "Delete", help: "Delete the edge between two selected segments, and what only it implied", offer: deleteEdge },
  ...TIME_COMMANDS,
  { key: "X", help: "Cut at any word", offer: cutInside },
  { key: "J", help: "Join to the segment before; with several selected, to each other", offer: merge },
  { key: "K", help: "Keep the boundary before a segment: pin it as it is", inMenu: true, offer: confirm },
  {
    key: "V",
    help: "Mark the text as checked down to a segment, so that no new proposal changes it",
    offer: checkToHere,
  },
  { key: "N", help: "Note on a segment", offer: note("segment") },
  { key: "Shift+N", help: "Note on the boundary before it", inMenu: true, offer: note("boundary") },
  { key: "L", help: "Release the selection's pins", inMenu: true, offer: release },
];

/**
 * The actions that apply to the selection.
 * @param {Workspace} workspace
 * @returns {(Action & {inMenu?: boolean})[]}
 */
export function availableActions(workspace) {
  const { selected, awaitsCut } = workspace;
  const refuse = () => workspace.warn("The cut is not saved yet, so its second half cannot be worked on.");
  return COMMANDS.flatMap(({ key, help, inMenu, offer }) => {
    const action = selected.length > 0 && offer(workspace, selected);
    if (!action) return [];
    return { ...action, key, inMenu, title: help, run: awaitsCut && offer !== cutInside ? refuse : action.run };
  });
}
