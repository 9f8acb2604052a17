/** The saved mark, and messages: what happened, which edits wait or were not applied, and what to do about it. */

import { button, byId, make, setAttribute, setText } from "../dom.js";
import { pluralize } from "../wording.js";

/** @import {Entry} from "../state/outbox.js" */
/** @import {Workspace} from "../state/workspace.js" */

const MARKS = {
  saved: "Saved",
  saving: "Saving…",
  offline: "Offline",
  "signed-out": "Signed out",
  unapplied: "Not all saved",
  "read-only": "Read-only",
};

/** @param {Workspace} workspace */
export function showNotices(workspace) {
  let shown = "";
  workspace.onChange(() => {
    const { outbox, notice, editable } = workspace;
    const resting = outbox.held.length ? "unapplied" : editable ? "saved" : "read-only";
    const state = outbox.trouble ?? (outbox.waiting.length ? "saving" : resting);
    setAttribute(byId("save-status"), "data-state", state);
    setText(byId("save-status"), MARKS[state]);

    const showing = JSON.stringify([outbox.trouble && [outbox.trouble, outbox.waiting], outbox.held, notice, editable]);
    if (showing === shown) return;
    shown = showing;
    byId("notices").replaceChildren(
      ...[trouble(workspace), unapplied(workspace), passing(workspace)].flatMap((box) => box ?? []),
    );
  });
  addEventListener("beforeunload", (event) => {
    const { waiting, held, durable } = workspace.outbox;
    // Kept edits are sent only when this document is next opened in this browser, which may be never.
    if (waiting.length || (!durable && held.length)) event.preventDefault();
  });
}

/** @param {Workspace} workspace */
function trouble({ outbox, settings }) {
  if (!outbox.trouble) return null;
  const kept = outbox.durable ? "kept in this browser" : "kept only while this tab stays open";
  const waiting = `${pluralize(outbox.waiting.length, "edit")} waiting, ${kept}`;
  if (outbox.trouble === "offline") {
    return box("warning", `${outbox.troubleMessage} ${waiting} until it is back.`, listed(outbox.waiting));
  }
  const signIn = make("a", { class: "button", href: settings.urls.sign_in, target: "_blank" }, "Sign in again");
  const message = `Your sign-in has ended, or no longer covers this work. ${waiting} until you sign in again.`;
  return box("warning", message, listed(outbox.waiting), signIn);
}

/** @param {Workspace} workspace */
function unapplied(workspace) {
  const { outbox, editable } = workspace;
  if (!outbox.held.length) return null;
  const again = button({ label: "Apply now", run: () => outbox.resendHeld(workspace.annotation.state.version) });
  return box(
    "error",
    `${outbox.held[0].held} Nothing was overwritten. Not applied:`,
    listed(outbox.held),
    ...(editable ? [again] : []),
    button({ label: "Discard", run: () => outbox.discardHeld() }),
  );
}

/** @param {Workspace} workspace */
function passing(workspace) {
  if (!workspace.notice) return null;
  const { message, actions = [], warning } = workspace.notice;
  const dismiss = button({ label: "Dismiss", key: "Esc", run: () => workspace.set({ notice: null, highlight: null }) });
  return box(warning ? "error" : "", message, ...actions.map(button), dismiss);
}

/** @param {Entry[]} entries */
function listed(entries) {
  const items = entries.map(({ label, operation }) => (operation.text ? `${label}: ${operation.text}` : label));
  return make("ol", { tabindex: 0 }, ...items.map((item) => make("li", {}, item)));
}

/**
 * @param {string} tone
 * @param {string} message
 * @param {HTMLElement[]} rest
 */
function box(tone, message, ...rest) {
  return make("div", { class: `notice ${tone}` }, make("p", {}, message), ...rest);
}
