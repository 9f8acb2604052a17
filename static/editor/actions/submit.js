/** Submitting, skipping and reopening. */

import { countActiveTime } from "../state/active-time.js";
import { byId, make } from "../dom.js";
import { timeWarnings } from "../times/time-warnings.js";
import { pluralize, formatNumbers } from "../wording.js";

/** @import {Workspace} from "../state/workspace.js" */

// The gesture that finished the last document may not be over when the next one appears.
const ARRIVAL_MS = 1000;

/** @param {Workspace} workspace */
export function setUpSubmit(workspace) {
  const { outbox, server, settings } = workspace;
  const reportTime = countActiveTime(workspace);
  const [submitDialog, skipDialog, reopenDialog] = ["submit", "skip", "reopen"].map(
    (name) => /** @type {HTMLDialogElement} */ (byId(`${name}-dialog`)),
  );

  /**
   * @param {"submit" | "skip"} route
   * @param {object} body
   */
  const finish = async (route, body) => {
    if (!(await allSaved()) || workspace.leaving) return;
    workspace.leaving = true;
    await reportTime();
    const { ok, message, trouble } = await server.post(route, body);
    if (ok) {
      const next = settings.urls.next ? (await server.post("next")).data.annotation : null;
      return location.assign(next ? `${settings.urls.afterwards}?next=${next.id}` : settings.urls.afterwards);
    }
    workspace.leaving = false;
    await workspace.refresh();
    workspace.warn(trouble ? `The ${route} did not get through. Your edits are saved.` : message);
  };
  const allSaved = async () => {
    // A refusal has its own notice, which its author must see before going on.
    if (!(await outbox.settled())) return false;
    if (!outbox.waiting.length && !outbox.held.length) return true;
    workspace.warn("Some edits are not saved yet. Settle them first.");
    return false;
  };
  const reopen = async () => {
    const { ok, message } = await server.post("reopen");
    if (ok) location.reload();
    else workspace.warn(message);
  };

  if (document.querySelector(".arrival")) {
    const disable = (/** @type {boolean} */ off) => ["submit", "skip"].map((id) => byId(id).toggleAttribute("disabled", off));
    disable(true);
    setTimeout(() => disable(false), ARRIVAL_MS);
  }
  byId("submit").addEventListener("click", async () => {
    if (!(await allSaved())) return;
    const { version } = workspace.annotation.state;
    const warnings = await submitWarnings(workspace);
    if (!warnings.length) return finish("submit", { version });
    byId("submit-warnings").replaceChildren(...warnings.map((warning) => make("p", {}, warning)));
    byId("submit-anyway").onclick = () => finish("submit", { version });
    submitDialog.showModal();
  });
  byId("keep-working").addEventListener("click", () => {
    if (workspace.canOrder) workspace.select(workspace.annotation.isolated.slice(0, 1));
  });
  byId("skip").addEventListener("click", async () => {
    if (settings.adjudication) await finish("skip", { reason: "Given back." });
    else if (await allSaved()) skipDialog.showModal();
  });
  byId("skip-form").addEventListener("submit", ({ submitter }) => {
    const { value: reason } = /** @type {HTMLInputElement} */ (byId("skip-reason"));
    if (submitter?.id === "confirm-skip") void finish("skip", { reason });
  });
  byId("reopen").addEventListener("click", () => (settings.reopening_warning ? reopenDialog.showModal() : reopen()));
  byId("confirm-reopen").addEventListener("click", reopen);
  // The Back button can bring this page back as it was left, in the middle of closing.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

/** @param {Workspace} workspace */
async function submitWarnings({ annotation, canOrder, settings, server }) {
  const isolated = canOrder ? annotation.isolated : [];
  const review = settings.adjudication ? (await server.get("review")).data : {};
  const open = review.questions?.length ?? 0;
  const differences = `${review.more ? "At least " : ""}${pluralize(open, "difference")}`;
  const subject =
    isolated.length === 1 ? `Segment ${formatNumbers(isolated)} has` : `Segments ${formatNumbers(isolated)} have`;
  return [
    review.notice,
    isolated.length > 0 && `${subject} no edge. A segment should come before or after at least one other.`,
    ...timeWarnings(annotation.state.times),
    open > 0 && `${differences} between the annotators ${open === 1 ? "is" : "are"} not settled.`,
  ].flatMap((warning) => warning || []);
}
