/** The saved mark, and messages: what happened, which edits wait or were not applied, and what to do about it. */

import { button, byId, focusText, make, setAttribute, setText } from "../dom.js";
import { typedText } from "../state/edits.js";
import { pluralize } from "../wording.js";

/** @import {Entry} from "../state/outbox.js" */
/** @import {Action} from "../types.js" */
/** @import {Workspace} from "../state/workspace.js" */

const MARKS = {
  saved: "Saved",
  saving: "Saving…",
  "read-only": "Read-only",
  unapplied: "Not all saved",
  offline: "Offline",
  "signed-out": "Signed out",
  removed: "No access",
  deleted: "Deleted",
  withdrawn: "No access",
};
const TROUBLES = {
  offline: "",
  "signed-out": "Your sign-in has ended, or someone else has signed in on this browser.",
  removed: "You are no longer a member of this project, or it has been deleted.",
  deleted: "A manager has deleted this document, with all work on it.",
  withdrawn: "This annotation has been deleted, or your role no longer covers it.",
};
const RECHECK_MS = 3000;

/** @param {Workspace} workspace */
export function showNotices(workspace) {
  const { outbox } = workspace;
  const wasEditable = workspace.editable;
  let shown = "";
  workspace.onChange(() => {
    const { notice, editable, saveStatus, trouble, annotation } = workspace;
    const mark = byId("save-status");
    setAttribute(mark, "data-state", saveStatus);
    mark.toggleAttribute("data-alarming", Boolean(trouble) || saveStatus === "unapplied");
    setText(mark, MARKS[saveStatus]);

    const closed = wasEditable && !workspace.leaving && !outbox.held.length ? annotation.state.closed_because : "";
    const showing = JSON.stringify([trouble && [trouble, outbox.waiting], outbox.held, notice, editable, closed]);
    if (showing === shown) return;
    shown = showing;
    const boxes = [troubled(workspace), closed ? box("warning", closed) : null, unapplied(workspace), passing(workspace)];
    byId("notices").replaceChildren(...boxes.flatMap((each) => each ?? []));
    // The panes have just lost some height to the notices.
    if (boxes.some(Boolean) && workspace.selection.length) workspace.reveal ??= workspace.cursor;
  });
  // Waiting edits find out for themselves when the trouble is over.
  setInterval(() => workspace.trouble && !outbox.waiting.length && void workspace.refresh(), RECHECK_MS);
  addEventListener("beforeunload", (event) => {
    // Kept edits are sent only when this document is next opened in this browser, which may be never.
    if (outbox.waiting.length || (!outbox.durable && outbox.held.length)) event.preventDefault();
  });
}

/** @param {Workspace} workspace */
function troubled({ trouble, isGone, outbox, settings }) {
  if (!trouble) return null;
  const { waiting } = outbox;
  const cause = TROUBLES[trouble.kind] || trouble.message;
  const list = waiting.length ? [listed(waiting)] : [];
  /** @type {(label: string, attributes: Record<string, string>) => HTMLElement} */
  const link = (label, attributes) => make("a", { class: "button", ...attributes }, label);
  if (isGone) {
    const discard = waiting.length ? [control({ label: "Discard", run: () => outbox.discardWaiting() })] : [];
    const message = waiting.length ? `${cause} Not applied:` : cause;
    return box("error", message, ...list, ...discard, link("Your projects", { href: settings.urls.home }));
  }
  const kept = outbox.durable ? "kept in this browser" : "kept only while this tab stays open";
  const until = trouble.kind === "offline" ? "it is back" : "you sign in again";
  const edits = waiting.length ? `${pluralize(waiting.length, "edit")} waiting,` : "New edits are";
  const signIn = trouble.kind === "offline" ? [] : [link("Sign in again", { href: settings.urls.sign_in, target: "_blank" })];
  return box("warning", `${cause} ${edits} ${kept} until ${until}.`, ...list, ...signIn);
}

/** @param {Workspace} workspace */
function unapplied(workspace) {
  const { outbox, editable } = workspace;
  if (!outbox.held.length) return null;
  const possible = outbox.held.filter(({ once }) => !once).length;
  const label = possible === outbox.held.length ? "Apply now" : `Apply the other ${pluralize(possible, "edit")}`;
  const again = control({ label, run: () => outbox.resendHeld(workspace.annotation.state.version) });
  return box(
    "error",
    "Nothing was overwritten, but these edits were not applied:",
    listed(outbox.held),
    ...(editable && possible ? [again] : []),
    control({ label: "Discard", run: () => outbox.discardHeld() }),
  );
}

/** @param {Workspace} workspace */
function passing(workspace) {
  if (!workspace.notice) return null;
  const { message, warning } = workspace.notice;
  // Two notices can read alike, and the buttons are then not drawn again.
  const actions = (workspace.notice.actions ?? []).map((action, index) => ({
    ...action,
    run: () => workspace.notice?.actions?.[index].run(),
  }));
  const dismiss = { label: "Dismiss", key: "Esc", run: () => workspace.set({ notice: null, highlight: null }) };
  return box(warning ? "error" : "", message, ...[...actions, dismiss].map(control));
}

/** @param {Action} action */
function control(action) {
  const element = button(action);
  element.addEventListener("click", focusText, { capture: true });
  return element;
}

/** @param {Entry[]} entries */
function listed(entries) {
  const items = entries.map(({ label, operation, held }, index) => {
    const words = make("span", {}, typedText(operation) ? `${label}: ${typedText(operation)}` : label);
    return make("li", {}, words, ...(held && held !== entries[index - 1]?.held ? [make("small", {}, held)] : []));
  });
  return make("ol", { tabindex: 0 }, ...items);
}

/**
 * @param {string} tone
 * @param {string} message
 * @param {HTMLElement[]} rest
 */
function box(tone, message, ...rest) {
  return make("div", { class: `notice ${tone}` }, make("p", {}, message), ...rest);
}
