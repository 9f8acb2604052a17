/** The bar below the panes: what is selected, how it stands, and what can be done with it. */

import { offered } from "./commands.js";
import { button, byId, focusText, make, setText } from "./elements.js";
import { selectedPath } from "./marks.js";
import { foreseeLoss } from "./placing.js";
import { counted, numbers, whereabouts } from "./wording.js";

/** @import {Action} from "./types.js" */
/** @import {Workspace} from "./workspace.js" */

/** @param {Workspace} workspace */
export function showActionBar(workspace) {
  /** @type {(Action & {quiet?: boolean})[]} */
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
      element.addEventListener(type, () => loses && void foreseeLoss(workspace, loses, element));
    }
    for (const type of ["pointerleave", "blur"])
      element.addEventListener(type, () => loses && workspace.set({ foresight: null }));
    return element;
  };

  workspace.onChange(() => {
    const { mode, foresight, question } = workspace;
    setText(byId("selection-summary"), foresight?.message ?? mode?.prompt() ?? summary(workspace));
    byId("action-bar").className = mode ? "asking" : "";
    actions = mode
      ? [{ label: mode.name === "cutting" ? "Done" : "Cancel", key: "Esc", run: () => workspace.enter(null) }]
      : offered(workspace);
    const showing = JSON.stringify([actions, question?.choices]);
    if (showing === shown) return;
    shown = showing;
    const quiet = actions.filter((action) => action.quiet);
    const more = quiet.length ? [make("button", { type: "button", popovertarget: "more-actions" }, "More")] : [];
    byId("actions").replaceChildren(...actions.filter((action) => !action.quiet).map(control), ...more);
    byId("more-actions").replaceChildren(...quiet.map(control));
  });
}

/** @param {Workspace} workspace */
function summary(workspace) {
  const { annotation, selected, settings } = workspace;
  const ordered = settings.layers !== "segments";
  if (!selected.length) {
    const loose = ordered && annotation.loose.length ? `; no edge yet for ${numbers(annotation.loose)}` : "";
    const edges = ordered ? `, ${counted(annotation.state.edges.length, "edge")}` : "";
    const next = ordered ? "see how the others stand to it" : "work on it";
    return `${counted(annotation.size, "segment")}${edges}${loose}. Select one (click, or ↑ ↓) to ${next}.`;
  }
  if (!ordered || selected.length > 2) return `${counted(selected.length, "segment")} selected: ${numbers(selected)}.`;
  if (selected.length === 1) return `Segment ${numbers(selected)} ${whereabouts(selected, annotation.state.edges)}.`;
  const path = selectedPath(workspace).map((index) => index + 1);
  const pinned = annotation.isPinned(selected) ? " Pinned." : "";
  if (!path.length) return `${selected[0] + 1} and ${selected[1] + 1} are unordered.${pinned}`;
  const steps = path.length > 12 ? [...path.slice(0, 6), "…", ...path.slice(-5)] : path;
  return `${path[0]} starts before ${path.at(-1)}: ${steps.join(" → ")}.${pinned}`;
}
