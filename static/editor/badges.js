/** Showing the badges that features put on segments. */

import { make } from "./dom.js";

/** @import {Workspace} from "./state/workspace.js" */

/** What each holder shows, so that an unchanged one is left alone. @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * @param {Workspace} workspace
 * @returns {(holder: Element, index: number) => void} Fills an element with a segment's badges.
 */
export function badgeDrawer(workspace) {
  const sources = workspace.decorations.badges.map((prepare) => prepare());
  return (holder, index) => {
    const badges = sources.flatMap((badgeOf) => badgeOf(index) ?? []);
    const showing = JSON.stringify(badges);
    if (showing === (shown.get(holder) ?? "[]")) return;
    shown.set(holder, showing);
    holder.replaceChildren(
      ...badges.map(({ text, className, title = "" }) => make("bdi", { class: className, title }, text)),
    );
  };
}
