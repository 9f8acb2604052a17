/** The bar below the panes: what is selected, how it stands, and what can be done with it. */

import { availableActions } from "../actions/commands.js";
import { button, byId, focusText, make, setText } from "../dom.js";
import { selectedPath } from "../state/css-classes.js";
import { previewLoss } from "../actions/moves.js";
import { pluralize, formatNumbers, describePosition } from "../wording.js";

/** @import {Action} from "../types.js" */
/** @import {Workspace} from "../state/workspace.js" */

/** @param {Workspace} workspace */
export function showActionBar(workspace) {
  /** @type {(Action & {inMenu?: boolean})[]} */
  let actions = [];
  let shown = "";

  /** @param {Action} action */
  const control = (action) => {
    const taken = workspace.question?.choices.some(({ key }) => key.toUpperCase() === action.key);
    const run = () => {
      focusText();
      byId("more-actions").hidePopover();
      // Buttons outlive the state that they were made from.
      actions.find(({ key }) => key === action.key)?.run();
    };
    const element = button({ ...action, run, key: taken ? undefined : action.key });
    const { loses } = action;
    for (const type of loses ? ["pointerenter", "focus"] : []) {
      element.addEventListener(type, () => loses && void previewLoss(workspace, loses, element));
    }
    for (const type of ["pointerleave", "blur"])
      element.addEventListener(type, () => loses && workspace.set({ preview: null }));
    return element;
  };

  workspace.onChange(() => {
    const { mode, preview, question } = workspace;
    setText(byId("selection-summary"), preview?.message ?? mode?.prompt() ?? summary(workspace));
    byId("action-bar").className = mode ? "asking" : "";
    actions = mode
      ? [{ label: mode.name === "cutting" ? "Done" : "Cancel", key: "Esc", run: () => workspace.enter(null) }]
      : availableActions(workspace);
    const showing = JSON.stringify([actions, question?.choices]);
    if (showing === shown) return;
    shown = showing;
    const inMenu = actions.filter((action) => action.inMenu);
    const more = inMenu.length ? [make("button", { type: "button", popovertarget: "more-actions" }, "More")] : [];
    byId("actions").replaceChildren(...actions.filter((action) => !action.inMenu).map(control), ...more);
    byId("more-actions").replaceChildren(...inMenu.map(control));
  });
}

/** @param {Workspace} workspace */
function summary(workspace) {
  const { annotation, selected, settings } = workspace;
  const ordered = settings.layers !== "segments";
  if (!selected.length) {
    const isolated =
      ordered && annotation.isolated.length ? `; no edge yet for ${formatNumbers(annotation.isolated)}` : "";
    const edges = ordered ? `, ${pluralize(annotation.state.edges.length, "edge")}` : "";
    const next = ordered ? "see how the others stand to it" : "work on it";
    return `${pluralize(annotation.size, "segment")}${edges}${isolated}. Select one (click, or ↑ ↓) to ${next}.`;
  }
  if (!ordered || selected.length > 2)
    return `${pluralize(selected.length, "segment")} selected: ${formatNumbers(selected)}.`;
  if (selected.length === 1)
    return `Segment ${formatNumbers(selected)} ${describePosition(selected, annotation.state.edges)}.`;
  const path = selectedPath(workspace).map((index) => index + 1);
  const pinned = annotation.isPinned(selected) ? " Pinned." : "";
  if (!path.length) return `${selected[0] + 1} and ${selected[1] + 1} are unordered.${pinned}`;
  const steps = path.length > 12 ? [...path.slice(0, 6), "…", ...path.slice(-5)] : path;
  return `${path[0]} starts before ${path.at(-1)}: ${steps.join(" → ")}.${pinned}`;
}
