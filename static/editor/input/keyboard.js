/** Keys. A mode has first claim on one, then the question under review, the selection's commands, and the page. */

import { availableActions } from "../actions/commands.js";
import { byId, closest, focusText, isShown } from "../dom.js";
import { isRepeat } from "./gestures.js";

/** @import {Review} from "../review/review.js" */
/** @import {Workspace} from "../state/workspace.js" */

const TYPING_MS = 700;
/** @type {Record<string, string>} */
const SYNONYMS = { Backspace: "Delete", ArrowRight: "→", "Ctrl+Y": "Ctrl+Shift+Z", "=": "+" };

/** @param {KeyboardEvent} event */
function nameOf({ key, code, shiftKey, ctrlKey, metaKey }) {
  // A keyboard for another script still has the Latin letters in their places.
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : /^\p{L}$/u.test(key) && code.match(/^Key(.)$/)?.[1];
  const name = `${ctrlKey || metaKey ? "Ctrl+" : ""}${letter && shiftKey ? "Shift+" : ""}${letter || key}`;
  return SYNONYMS[name] ?? name;
}

/**
 * @param {Workspace} workspace
 * @param {Review} review
 */
export function setUpKeyboard(workspace, review) {
  const moveCursor = cursorKeys(workspace);

  const escape = () => {
    if (workspace.mode) workspace.enter(null);
    else if (workspace.notice || workspace.highlight) workspace.set({ notice: null, highlight: null });
    else if (workspace.selection.length) workspace.select([]);
    else if (review.open) review.toggle();
    else byId("close-panel").click();
  };

  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const name = nameOf(event);
    if (name === "Escape") return isRepeat(event) || escape();
    if (workspace.mode && !name.startsWith("Ctrl+") && workspace.mode.press(event)) return true;
    if (workspace.mode && name === "Enter") return true;
    const actions = [...(workspace.notice?.actions ?? []), ...review.actions, ...availableActions(workspace)];
    const action = actions.find(({ key }) => key === name);
    if (action) {
      if (isRepeat(event)) return true;
      workspace.enter(null);
      focusText();
      return void action.run();
    }
    const controls = [...document.querySelectorAll("button[data-key]")];
    const control = controls.find((found) => found.getAttribute("data-key") === name && isShown(found));
    if (control instanceof HTMLElement) return isRepeat(event, control) || control.click();
    if (workspace.mode?.name === "picking" || !moveCursor(event, name)) return false;
    workspace.enter(null);
  };

  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const theirs =
      closest(target, "dialog, input, textarea") ||
      (["Enter", " "].includes(key) && !event.ctrlKey && !event.metaKey && closest(target, "button, a")) ||
      (/^(Arrow|Home|End|Page| )/.test(key) && closest(target, "#side-panel, #graph, #notices ol")) ||
      (key === "Escape" && document.querySelector(":popover-open")) ||
      (event.altKey && !/^Arrow(Up|Down)$/.test(key));
    if (!theirs && press(event) !== false) event.preventDefault();
  });
  document.addEventListener("copy", (event) => {
    if (!workspace.selected.length || closest(event.target, "dialog") || String(getSelection())) return;
    const passages = workspace.selected.sort((a, b) => a - b).map((index) => workspace.annotation.words(index));
    event.clipboardData?.setData("text/plain", passages.join("\n"));
    event.preventDefault();
  });
}

/**
 * @param {Workspace} workspace
 * @returns {(event: KeyboardEvent, name: string) => boolean} Whether it took the key.
 */
function cursorKeys(workspace) {
  let [typed, typedAt] = ["", 0];
  return ({ key, shiftKey, ctrlKey, metaKey, altKey, timeStamp }, name) => {
    const { annotation, cursor } = workspace;
    const at = cursor === null ? -1 : annotation.segmentAt(cursor);
    let wanted = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: annotation.size - 1 }[key];
    if (/^\d$/.test(name)) {
      typed = timeStamp - typedAt < TYPING_MS && Number(typed + key) <= annotation.size ? typed + key : key;
      [wanted, typedAt] = [Number(typed) - 1, timeStamp];
    } else typed = "";

    if (name === "Ctrl+A") workspace.set({ selection: annotation.starts });
    else if (key === " " && at >= 0) workspace.toggleSelected(at);
    else if (wanted === undefined) return false;
    else {
      const segment = Math.min(Math.max(wanted, 0), annotation.size - 1);
      if (shiftKey && !typed) workspace.extendSelection(segment);
      else workspace.select(ctrlKey || metaKey || altKey ? workspace.selected : [segment], segment);
    }
    focusText();
    return true;
  };
}
