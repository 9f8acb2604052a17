/** Writing a note, and the side panel's lists of notes and pins. */

import { button, byId, make, setText } from "../dom.js";
import { checkedCount, uncheck } from "../review/checking.js";
import { timePins } from "../times/time-commands.js";

/** @import {Annotation} from "../state/annotation.js" */
/** @import {Action, Note} from "../types.js" */
/** @import {Workspace} from "../state/workspace.js" */

/**
 * @param {Workspace} workspace
 * @param {number} offset
 * @param {Note["target"]} target
 */
export function writeNote(workspace, offset, target) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("note-dialog"));
  const field = /** @type {HTMLTextAreaElement} */ (byId("note-text"));
  const seen = workspace.annotation;
  const title = `Note on ${subjectOf(seen, offset, target)}`;
  const written = seen.state.notes.find((note) => note.offset === offset && note.target === target);
  const unsent = workspace.outbox.waiting.findLast(({ operation: o }) => o.offset === offset && o.target === target);
  const before = String(unsent?.operation.text ?? written?.text ?? "");
  setText(byId("note-title"), title);
  field.value = before;
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    dialog.close();
  };
  // Only the Cancel button throws words away; a stray Escape keeps them.
  dialog.returnValue = "";
  const writing = new AbortController();
  const save = () => {
    writing.abort();
    if (dialog.returnValue === "cancel" || field.value === before) return;
    workspace.edit({ type: "note", offset, target, text: field.value }, title, seen);
  };
  dialog.addEventListener("close", save, { signal: writing.signal });
  // Words that are typed when the page goes, to sign in again perhaps, wait in the outbox like any edit.
  addEventListener("pagehide", save, { signal: writing.signal });
  dialog.showModal();
}

/**
 * @param {Annotation} annotation
 * @param {number} offset
 * @param {Note["target"]} target
 */
function subjectOf(annotation, offset, target) {
  const number = annotation.segmentAt(offset) + 1;
  if (target === "segment") return `segment ${number}`;
  return annotation.startsSegment(offset) ? `the boundary before ${number}` : `a former boundary in ${number}`;
}

/** @param {Workspace} workspace */
export function listNotesAndPins(workspace) {
  /** @type {Annotation | null} */
  let drawn = null;
  const number = (/** @type {number} */ offset) => workspace.annotation.segmentAt(offset) + 1;

  /**
   * @param {string} text
   * @param {number[]} offsets
   * @param {Action} action
   */
  const item = (text, offsets, action) => {
    const show = button({
      label: text,
      run: () => workspace.set({ selection: offsets, cursor: offsets[0], reveal: offsets[0] }),
    });
    show.className = "link";
    return make("li", {}, show, ...(workspace.editable ? [button(action)] : []));
  };
  /**
   * @param {string} text
   * @param {number[]} offsets
   * @param {object} named
   */
  const pin = (text, offsets, named) =>
    item(text, offsets, {
      label: "Release",
      // Not `text`: it may quote the document, and a waiting edit's label is stored in the browser.
      run: () => workspace.edit({ type: "release", ...named }, `Release a pin of ${number(offsets[0])}`),
    });

  byId("release-all").addEventListener("click", () => workspace.edit({ type: "release" }, "Release all pins"));
  workspace.onChange(() => {
    const { annotation } = workspace;
    if (annotation === drawn || byId("panel-pins").hidden) return;
    drawn = annotation;
    const { notes, pins } = annotation.state;
    const word = (/** @type {number} */ offset) => annotation.text.tokens[annotation.tokenAt(offset)].trim();
    byId("note-list").replaceChildren(
      ...notes.map(({ offset, target, text }) => {
        const rewrite = { label: "Edit", run: () => writeNote(workspace, offset, target) };
        return item(`On ${subjectOf(annotation, offset, target)}: ${text}`, [offset], rewrite);
      }),
    );
    const checked = checkedCount(annotation);
    const release = { label: "Release", run: () => uncheck(workspace) };
    byId("pin-list").replaceChildren(
      ...(checked ? [item(`Checked down to ${checked}`, [annotation.starts[checked - 1]], release)] : []),
      ...pins.cuts.map((offset) => pin(`A cut before ${number(offset)}`, [offset], { offset })),
      ...pins.joins.map((offset) => pin(`No cut in ${number(offset)} before “${word(offset)}”`, [offset], { offset })),
      ...[...timePins(annotation)].map(([segment, words]) => pin(words, [segment], { segment })),
      ...pins.pairs.map(([first, second, relation]) => {
        const words = { forward: "before", backward: "after" }[relation] ?? "unordered with";
        return pin(`${number(first)} ${words} ${number(second)}`, [first, second], { segments: [first, second] });
      }),
    );
    byId("release-all").hidden = !workspace.editable || !byId("pin-list").childElementCount;
  });
}
