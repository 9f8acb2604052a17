/** The buttons above the panes that act on the whole annotation, and which of the page's parts apply to this task. */

import { byId, setAttribute } from "../dom.js";
import { classNames } from "../state/css-classes.js";

/** @import {Workspace} from "../state/workspace.js" */

// Past these, the page draws only what is in view and nodes stop gliding.
const [MANY_SEGMENTS, MANY_TOKENS] = [100, 4000];

/** @param {Workspace} workspace */
export function setUpToolbar(workspace) {
  const { outbox, settings } = workspace;
  const clicks = {
    undo: () => workspace.undo(),
    redo: () => workspace.edit({ type: "redo" }, "Redo"),
  };
  for (const [id, run] of Object.entries(clicks)) byId(id).addEventListener("click", run);
  byId("downloads").addEventListener("click", () => byId("downloads").hidePopover());

  workspace.onChange(() => {
    const { editable, canCut, canOrder, mode, annotation } = workspace;
    const long = annotation.size > MANY_SEGMENTS || annotation.text.tokens.length > MANY_TOKENS;
    const flags = { "can-cut": canCut, "can-order": canOrder, long, [mode?.name ?? "idle"]: mode };
    setAttribute(byId("editor"), "class", classNames(flags));
    byId("editing-tools").hidden = byId("submit").hidden = !editable;
    byId("skip").hidden = !editable || !settings.may_skip;
    byId("reopen").hidden = !settings.may_reopen || annotation.state.status === "draft";
    byId("undo").toggleAttribute("disabled", !annotation.state.can_undo && !outbox.waiting.length);
    byId("redo").toggleAttribute("disabled", !annotation.state.can_redo && !outbox.waiting.length);
  });
}
