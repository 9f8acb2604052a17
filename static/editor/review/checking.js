/** Marking the text as checked down to a segment. Proposing again and the review then leave that part alone. */

/** @import {Annotation} from "../state/annotation.js" */
/** @import {Action} from "../types.js" */
/** @import {Workspace} from "../state/workspace.js" */

/**
 * How many segments, from the first, are checked.
 * @param {Annotation} annotation
 */
export function checkedCount(annotation) {
  const { checked } = annotation.state.pins;
  return checked === undefined ? 0 : annotation.segmentAt(checked) + 1;
}

/**
 * @param {Workspace} workspace
 * @param {number[]} selected
 * @returns {Action | false}
 */
export function checkToHere(workspace, selected) {
  const { annotation, editable, settings } = workspace;
  if (!editable || !settings.assisted || selected.length > 1) return false;
  const [last] = selected;
  if (last + 1 === checkedCount(annotation)) return { label: "Not checked", run: () => uncheck(workspace) };
  const operation = { type: "check", segment: annotation.starts[last] };
  return {
    label: "Checked to here",
    run: () => workspace.edit(operation, `Mark the text as checked down to ${last + 1}`),
  };
}

/** @param {Workspace} workspace */
export function uncheck(workspace) {
  workspace.edit({ type: "check" }, "Mark the text as not checked");
}

/** @param {Workspace} workspace */
export function markChecked(workspace) {
  workspace.decorations.classes.push(() => {
    const count = checkedCount(workspace.annotation);
    return (index) => (index < count ? "checked" : "") + (index + 1 === count ? " last-checked" : "");
  });
}
