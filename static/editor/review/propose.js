/** Proposing again around the pins and the checked text, and saying what that changed. */

import { byId, setText } from "../dom.js";
import { pluralize } from "../wording.js";
import { checkedCount, markChecked } from "./checking.js";

/** @import {Workspace} from "../state/workspace.js" */

/** @param {Workspace} workspace */
export function setUpPropose(workspace) {
  markChecked(workspace);
  const control = byId("propose");
  control.addEventListener("click", () => workspace.edit({ type: "propose" }, "Propose again"));
  workspace.onChange(() => {
    const { annotation, outbox } = workspace;
    const checked = checkedCount(annotation);
    const allChecked = checked > 0 && checked === annotation.size;
    setText(control, checked && !allChecked ? `Propose again after ${checked}` : "Propose again");
    control.toggleAttribute(
      "disabled",
      allChecked || outbox.waiting.some(({ operation }) => operation.type === "propose"),
    );
  });
  workspace.onSaved(({ type }, before) => {
    if (type !== "propose") return;
    const { recut, retimed, drawn, erased, segments } = workspace.highlightChanges(before);
    const changes = [
      recut.length && `${pluralize(recut.length, "segment")} recut`,
      retimed.length && `${pluralize(retimed.length, "time")} changed`,
      drawn.length && `${pluralize(drawn.length, "edge")} drawn`,
      erased.length && `${pluralize(erased.length, "edge")} removed`,
    ].filter(Boolean);
    const undo = { label: "Undo", run: () => workspace.undo() };
    const advice = checkedCount(before)
      ? ""
      : " To keep what you have read, undo, select its last segment and press V.";
    workspace.set({
      notice: segments.length
        ? { message: `Proposed again around your pins: ${changes.join(", ")}, as outlined.${advice}`, actions: [undo] }
        : { message: `Given your pins, ${workspace.settings.source} would change nothing.` },
    });
  });
}
