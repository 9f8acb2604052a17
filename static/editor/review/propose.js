/** Asking the model to propose again around the pins, and saying what it changed. */

import { byId } from "../dom.js";
import { pluralize } from "../wording.js";

/** @import {Workspace} from "../state/workspace.js" */

/** @param {Workspace} workspace */
export function setUpPropose(workspace) {
  const proposing = () => workspace.outbox.waiting.some(({ operation }) => operation.type === "propose");
  byId("propose").addEventListener("click", ({ detail }) => {
    if (detail < 2) workspace.edit({ type: "propose" }, "Propose the rest");
  });
  workspace.onChange(() => byId("propose").toggleAttribute("disabled", proposing()));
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
    workspace.set({
      notice: segments.length
        ? { message: `Proposed around your pins: ${changes.join(", ")}. The changes are outlined.`, actions: [undo] }
        : { message: "Given your pins, the model would change nothing." },
    });
  });
}
