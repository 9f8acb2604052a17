/** The buttons above the panes that act on the whole annotation, and which of the page's parts apply to this task. */

import { byId, setAttribute } from "../dom.js";
import { classNames } from "../state/css-classes.js";

/** @import {Workspace} from "../state/workspace.js" */

// Past these, the page draws only what is in view and nodes stop gliding.
const [MANY_SEGMENTS, MANY_TOKENS] = [100, 4000];
const DIRECTIONS = /** @type {const} */ (["undo", "redo"]);

/** @param {Workspace} workspace */
export function setUpToolbar(workspace) {
  const { history, outbox, settings } = workspace;
  for (const direction of DIRECTIONS) byId(direction).addEventListener("click", () => void history.step(direction));
  byId("downloads").addEventListener("click", () => byId("downloads").hidePopover());

  workspace.onChange(() => {
    const { editable, canCut, canOrder, mode, annotation } = workspace;
    const long = annotation.size > MANY_SEGMENTS || annotation.text.tokens.length > MANY_TOKENS;
    const flags = { "can-cut": canCut, "can-order": canOrder, long, [mode?.name ?? "idle"]: mode };
    setAttribute(byId("editor"), "class", classNames(flags));
    byId("editing-tools").hidden = byId("submit").hidden = !editable;
    byId("skip").hidden = !editable || !settings.may_skip;
    byId("reopen").hidden = !settings.may_reopen || annotation.state.status === "draft";
    for (const direction of DIRECTIONS) {
      const control = byId(direction);
      control.toggleAttribute("disabled", !annotation.state[direction] && !outbox.waiting.length);
      setAttribute(control, "title", `${history.describe(direction)} (${control.dataset.key})`);
    }
  });
}
