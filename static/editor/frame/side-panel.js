/** What opens beside the work (guidelines, shortcuts, legend, notes and pins), and a newcomer's hint. */

import { COMMANDS } from "../actions/commands.js";
import { byId, focusText, make } from "../dom.js";

/** @import {Workspace} from "../state/workspace.js" */

const PANELS = ["guidelines", "shortcuts", "legend", "pins"];
const HINT_SEEN = "tdag.hint-seen";

/** @param {Workspace} workspace */
export function setUpSidePanel(workspace) {
  /** @param {string | null} wanted */
  const toggle = (wanted) => {
    for (const name of PANELS) {
      const panel = byId(`panel-${name}`);
      panel.hidden = name !== wanted || !panel.hidden;
      byId(`open-${name}`).ariaExpanded = String(!panel.hidden);
    }
    byId("side-panel").hidden = PANELS.every((name) => byId(`panel-${name}`).hidden);
    // The keys that scroll go to what has the focus. The list of pins is used along with the text, and leaves it there.
    if (byId("side-panel").hidden || wanted === "pins") focusText();
    else byId("side-panel").focus();
    workspace.set({});
  };
  for (const name of PANELS) byId(`open-${name}`).addEventListener("click", () => toggle(name));
  byId("close-panel").addEventListener("click", () => toggle(null));
  const commands = COMMANDS.filter(({ needsTimes }) => !needsTimes || workspace.settings.times);
  byId("command-keys").append(
    ...commands.flatMap(({ key, help }) => [make("dt", {}, make("kbd", {}, key)), make("dd", {}, help)]),
  );
}

/** @param {Workspace} workspace */
export function offerHint(workspace) {
  const key = `${HINT_SEEN}.${workspace.settings.layers}`;
  byId("hint").hidden = !workspace.editable || !workspace.outbox.durable || Boolean(localStorage.getItem(key));
  byId("dismiss-hint").addEventListener("click", () => {
    byId("hint").hidden = true;
    localStorage.setItem(key, "yes");
  });
}
