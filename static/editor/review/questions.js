/** The open questions, fetched again after each change. Only one request is ever in flight, since each runs a model. */

/** @import {ReviewReply} from "../types.js" */
/** @import {Workspace} from "../state/workspace.js" */

// Outside a review, the marks can wait for a pause in the editing.
const [PAUSE_MS, PAUSE_PER_SEGMENT_MS] = [400, 4];
// The model's work must not compete with the page's first paint.
const FIRST_PAUSE_MS = 100;
const RETRY_MS = 4000;

export class Questions {
  /** The last reply. @type {ReviewReply | null} */
  found = null;
  #awaited = false;
  /** The version that a request is planned for. */
  #planned = -1;
  #inFlight = false;
  #timer = 0;
  #workspace;
  #arrived;

  /**
   * @param {Workspace} workspace
   * @param {(found: ReviewReply, earlier: ReviewReply | null) => void} arrived
   */
  constructor(workspace, arrived) {
    this.#workspace = workspace;
    this.#arrived = arrived;
    workspace.onChange(() => this.#plan());
  }

  /** They are about the state on show, and no edit is about to change that. */
  get upToDate() {
    const { annotation, outbox } = this.#workspace;
    return this.found?.version === annotation.state.version && !outbox.waiting.length;
  }

  /** @param {boolean} awaited Someone is waiting for the next question, so there is no pause. */
  hurry(awaited) {
    this.#awaited = awaited;
    this.#planned = -1;
    this.#plan();
  }

  #plan() {
    const { annotation, editable, outbox } = this.#workspace;
    const { version } = annotation.state;
    if (!editable || this.#inFlight || outbox.waiting.length || this.upToDate || this.#planned === version) return;
    this.#planned = version;
    const pause = this.found ? PAUSE_MS + PAUSE_PER_SEGMENT_MS * annotation.size : FIRST_PAUSE_MS;
    this.#fetchIn(this.#awaited ? 0 : pause);
  }

  /** @param {number} milliseconds */
  #fetchIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#fetch(), milliseconds);
  }

  async #fetch() {
    const workspace = this.#workspace;
    this.#inFlight = true;
    const { ok, data } = await workspace.server.get("review");
    if (ok && data.version > workspace.annotation.state.version) {
      await (workspace.outbox.waiting.length ? workspace.outbox.settled() : workspace.refresh());
    }
    this.#inFlight = false;
    if (ok && data.version === workspace.annotation.state.version) {
      const earlier = this.found;
      this.found = data;
      this.#arrived(data, earlier);
    } else if (workspace.editable) this.#fetchIn(RETRY_MS);
    this.#plan();
  }
}
