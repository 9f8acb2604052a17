/** The buttons above the panes that act on the whole annotation, and which of the page's parts apply to this task. */

import { byId, setAttribute } from "./elements.js";
import { classes } from "./marks.js";

/** @import {Workspace} from "./workspace.js" */

// Past these, the page draws only what is in view and nodes stop gliding.
const [MANY_SEGMENTS, MANY_TOKENS] = [100, 4000];

/** @param {Workspace} workspace */
export function setUpToolbar(workspace) {
  const { outbox, settings } = workspace;
  const proposing = () => outbox.waiting.some(({ operation }) => operation.type === "propose");
  const clicks = {
    undo: () => workspace.edit({ type: "undo" }, "Undo"),
    redo: () => workspace.edit({ type: "redo" }, "Redo"),
    /** @param {MouseEvent} event */
    propose: ({ detail }) => detail < 2 && workspace.edit({ type: "propose" }, "Propose the rest"),
  };
  for (const [id, run] of Object.entries(clicks)) byId(id).addEventListener("click", run);
  byId("downloads").addEventListener("click", () => byId("downloads").hidePopover());

  workspace.onChange(() => {
    const { editable, canCut, canOrder, mode, annotation } = workspace;
    const long = annotation.size > MANY_SEGMENTS || annotation.text.tokens.length > MANY_TOKENS;
    const flags = { "can-cut": canCut, "can-order": canOrder, long, [mode?.name ?? "idle"]: mode };
    setAttribute(byId("editor"), "class", classes(flags));
    byId("editing-tools").hidden = byId("submit").hidden = !editable;
    byId("skip").hidden = !editable || settings.adjudication;
    byId("reopen").hidden = !settings.may_reopen || annotation.state.status === "draft";
    byId("undo").toggleAttribute("disabled", !annotation.state.can_undo && !outbox.waiting.length);
    byId("redo").toggleAttribute("disabled", !annotation.state.can_redo && !outbox.waiting.length);
    byId("propose").toggleAttribute("disabled", proposing());
  });
}
