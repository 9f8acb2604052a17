/** Submitting, skipping and reopening. */

import { countActiveTime } from "../state/active-time.js";
import { byId, make } from "../dom.js";
import { pluralize, formatNumbers } from "../wording.js";

/** @import {Workspace} from "../state/workspace.js" */

/** @param {Workspace} workspace */
export function setUpSubmit(workspace) {
  const { outbox, server, settings } = workspace;
  const reportTime = countActiveTime(workspace);
  const submitDialog = /** @type {HTMLDialogElement} */ (byId("submit-dialog"));
  const skipDialog = /** @type {HTMLDialogElement} */ (byId("skip-dialog"));

  /**
   * @param {"submit" | "skip"} route
   * @param {() => object} body
   */
  const finish = async (route, body) => {
    if (!(await allSaved()) || workspace.leaving) return;
    workspace.leaving = true;
    const sent = body();
    await reportTime();
    const { ok, status, message } = await server.post(route, sent);
    if (ok) {
      const next = settings.urls.next ? await server.post("next") : null;
      return location.assign(next?.data.annotation?.url ?? settings.urls.afterwards);
    }
    workspace.leaving = false;
    await workspace.refresh();
    workspace.warn(
      status === 401 ? "Your sign-in has ended. Your work is saved: reload this page to sign in." : message,
    );
  };
  const allSaved = async () => {
    // A refusal has its own notice, which its author must see before going on.
    if (!(await outbox.settled())) return false;
    if (!outbox.trouble && !outbox.held.length) return true;
    workspace.warn("Some edits are not saved yet. Settle them first.");
    return false;
  };
  const submit = () => finish("submit", () => ({ version: workspace.annotation.state.version }));

  byId("submit").addEventListener("click", async () => {
    if (!(await allSaved())) return;
    const warnings = await submitWarnings(workspace);
    byId("submit-warnings").replaceChildren(...warnings.map((warning) => make("p", {}, warning)));
    if (warnings.length) submitDialog.showModal();
    else await submit();
  });
  byId("submit-anyway").addEventListener("click", submit);
  byId("keep-working").addEventListener("click", () => {
    if (workspace.canOrder) workspace.select(workspace.annotation.isolated.slice(0, 1));
  });
  byId("skip").addEventListener("click", async () => {
    if (settings.adjudication) await finish("skip", () => ({ reason: "Given back." }));
    else if (await allSaved()) skipDialog.showModal();
  });
  byId("skip-form").addEventListener("submit", ({ submitter }) => {
    const { value: reason } = /** @type {HTMLInputElement} */ (byId("skip-reason"));
    if (submitter?.id === "confirm-skip") void finish("skip", () => ({ reason }));
  });
  byId("reopen").addEventListener("click", async () => {
    if (settings.reopening_warning && !confirm(`${settings.reopening_warning}\n\nReopen it?`)) return;
    const { ok, message } = await server.post("reopen");
    if (ok) location.reload();
    else workspace.warn(message);
  });
}

/** @param {Workspace} workspace */
async function submitWarnings({ annotation, canOrder, settings, server }) {
  const isolated = canOrder ? annotation.isolated : [];
  const review = settings.adjudication ? (await server.get("review")).data : {};
  const open = review.questions?.length ?? 0;
  const subject =
    isolated.length === 1 ? `Segment ${formatNumbers(isolated)} has` : `Segments ${formatNumbers(isolated)} have`;
  return [
    review.notice,
    isolated.length > 0 && `${subject} no edge. A segment should come before or after at least one other.`,
    open > 0 && `${pluralize(open, "difference")} between the annotators ${open === 1 ? "is" : "are"} not settled.`,
  ].flatMap((warning) => warning || []);
}
