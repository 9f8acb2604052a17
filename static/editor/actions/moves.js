/** The ways to put segments in their place, whether they are dragged there or their target is picked by key. */

import { pluralize, formatNumbers, describePosition } from "../wording.js";

/** @import {Annotation} from "../state/annotation.js" */
/** @import {Mode, Operation, Preview} from "../types.js" */
/** @import {Workspace} from "../state/workspace.js" */

/** @typedef {"after" | "before" | "same_time" | "background" | "between" | "edge" | "unordered"} Placement */

/** @type {Record<Placement, (moved: string, anchor: string, until: string) => string>} */
const LABELS = {
  after: (moved, anchor) => `Move ${moved} just after ${anchor}`,
  before: (moved, anchor) => `Move ${moved} just before ${anchor}`,
  same_time: (moved, anchor) => `Put ${moved} at the same time as ${anchor}`,
  background: (moved, anchor) => `Make ${moved} background to ${anchor}`,
  between: (moved, anchor, until) => `Move ${moved} between ${anchor} and ${until}`,
  edge: (moved, anchor) => `Draw an edge from ${moved} to ${anchor}`,
  unordered: (moved, anchor) => `Leave ${moved} unordered with ${anchor}`,
};

/** @param {Operation[]} operations */
export function groupOperations(operations) {
  return operations.length === 1 ? operations[0] : { type: "group", operations };
}

/**
 * @param {Workspace} workspace
 * @param {number[]} moved
 * @param {Placement} placement
 * @param {number[]} anchors
 */
export function placementEdit({ annotation, question }, moved, placement, anchors) {
  if (anchors.length === 2 && annotation.precedes(anchors[1], anchors[0])) anchors = [anchors[1], anchors[0]];
  const segments = moved.map((index) => annotation.starts[index]);
  const [anchor, until] = anchors.map((index) => annotation.starts[index]);
  // Moving what the review is asking about answers it.
  const answer = segments.some((start) => question?.segments.includes(start)) || undefined;
  /** @type {Operation[]} */
  let operations = [{ type: "move", segments, placement, anchor, until, answer }];
  if (placement === "edge") operations = segments.map((earlier) => ({ type: "connect", earlier, later: anchor }));
  if (placement === "unordered") {
    operations = segments.map((segment) => ({ type: "relate", segment, other: anchor, relation: "null" }));
  }
  return { operation: groupOperations(operations), label: labelOf(placement, moved, anchors) };
}

/**
 * @param {Placement} placement
 * @param {number[]} moved
 * @param {number[]} anchors
 */
function labelOf(placement, moved, anchors) {
  const [anchor = "…", until = "…"] = anchors.map((index) => String(index + 1));
  return LABELS[placement](formatNumbers(moved), anchor, until);
}

/**
 * @param {Workspace} workspace
 * @param {number[]} moved
 * @param {Placement} placement
 * @param {number[]} anchors
 * @param {Annotation} seen
 */
export function place(workspace, moved, placement, anchors, seen = workspace.annotation) {
  const { operation, label } = placementEdit(workspace, moved, placement, anchors);
  if (!workspace.edit(operation, label, seen)) return;
  if (placement === "background") workspace.set({ backgroundAnchor: workspace.annotation.starts[anchors[0]] });
}

/**
 * Ask the server what would come of placing segments, and put it in words; empty if it does not say.
 * @param {Workspace} workspace
 * @param {number[]} moved
 * @param {Operation} operation
 */
export async function describeOutcome({ server }, moved, operation) {
  const { ok, status, data, message } = await server.post("preview", { operation });
  if (!ok) return status === 422 ? message : "";
  const { edges, gained, lost } = /** @type {Preview} */ (data);
  if (!gained.pairs && !lost.pairs) return "The order would stay as it is.";
  const subject = moved.length === 1 ? formatNumbers(moved) : "the group";
  const changes = [
    gained.pairs && `${pluralize(gained.pairs, "ordering")} gained`,
    lost.pairs && `${pluralize(lost.pairs, "ordering")} lost`,
  ];
  return `Then ${subject} ${describePosition(moved, edges)}: ${changes.filter(Boolean).join(", ")}.`;
}

/**
 * Show, for as long as the pointer or the focus stays on `control`, the order that an operation would lose.
 * @param {Workspace} workspace
 * @param {Operation} operation
 * @param {Element} control
 */
export async function previewLoss(workspace, operation, control) {
  const { annotation } = workspace;
  const { ok, data } = await workspace.server.post("preview", { operation });
  if (!ok || annotation !== workspace.annotation || !control.matches(":hover, :focus")) return;
  const { pairs, earlier, later } = /** @type {Preview} */ (data).lost;
  const message = `This would lose ${pluralize(pairs, "ordering")}: ${formatNumbers(earlier)} before ${formatNumbers(later)}.`;
  const edge = /** @type {[number, number]} */ (
    [operation.earlier, operation.later].map((start) => annotation.segmentAt(Number(start)))
  );
  workspace.set({ preview: { tone: "lost", segments: [...earlier, ...later], edges: [edge], message } });
}

/**
 * Wait for the target of a placement: a click, a typed number, or the arrow keys.
 * @param {Workspace} workspace
 * @param {Placement} placement
 */
export function pickTarget(workspace, placement) {
  const moved = workspace.selected;
  /** @type {number[]} */
  const anchors = [];
  let typed = "";

  /** @param {number} segment */
  const pick = (segment) => {
    if (moved.includes(segment) || anchors.includes(segment)) return;
    anchors.push(segment);
    typed = "";
    if (placement === "between" && anchors.length < 2) workspace.set({ target: null });
    else place(workspace, moved, placement, anchors);
  };
  /** @param {number} segment */
  const aim = (segment) => {
    const start = workspace.annotation.starts[segment];
    workspace.set(start === undefined ? { target: null } : { target: segment, reveal: start });
  };
  /** @type {Mode["press"]} */
  const press = ({ key }) => {
    if (/^\d$/.test(key) || key === "Backspace") {
      typed = key === "Backspace" ? typed.slice(0, -1) : typed + key;
      if (Number(typed) > workspace.annotation.size) typed = key;
      aim(Number(typed) - 1);
    } else if (key === "ArrowDown" || key === "ArrowUp") {
      const step = key === "ArrowDown" ? 1 : -1;
      let next = (workspace.target ?? moved[0]) + step;
      while (moved.includes(next)) next += step;
      typed = "";
      if (next >= 0 && next < workspace.annotation.size) aim(next);
    } else if (key === "Enter" && workspace.target !== null) pick(workspace.target);
    else return false;
    return true;
  };
  const prompt = () => {
    const aimed = workspace.target === null ? anchors : [...anchors, workspace.target];
    return `${labelOf(placement, moved, aimed)}  ·  Click a segment, or type its number or use ↑ ↓, then Enter.`;
  };
  workspace.enter({ name: "picking", prompt, press, click: pick });
}
