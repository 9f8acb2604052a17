/**
 * One gesture, one act. What an act changes is often the control that asked for it, so the second click of a
 * double-click, or the repeat of a held key, would act on something that nobody has looked at.
 *
 * A control that is meant to be used in quick succession says so: data-repeats="click", or "click key".
 */

import { closest } from "../dom.js";

const CONTROLS = "button, a, [data-cut], [data-join], [data-fold], .delete";

export function guardGestures() {
  /** @param {MouseEvent | KeyboardEvent} event */
  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  /** @param {MouseEvent} event */
  const click = (event) => {
    const control = closest(event.target, CONTROLS);
    if (control && isRepeat(event, control)) swallow(event);
  };
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const activates = event.key === "Enter" || event.key === " ";
    const types = closest(event.target, "textarea, input") && (event.key === " " || event.shiftKey);
    if (activates && !types && !closest(event.target, "#side-panel:focus") && isRepeat(event)) swallow(event);
  };
  addEventListener("click", click, { capture: true });
  addEventListener("keydown", press, { capture: true });
}

/**
 * @param {MouseEvent | KeyboardEvent} event
 * @param {HTMLElement} [control]
 */
export function isRepeat(event, control) {
  const [kind, repeated] = event instanceof KeyboardEvent ? ["key", event.repeat] : ["click", event.detail > 1];
  return repeated && !control?.dataset.repeats?.includes(kind);
}
