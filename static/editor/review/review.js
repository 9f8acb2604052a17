/** Stepping through the model's doubts or, in an adjudication, the annotators' differences: one key each. */

import { button, byId, focusText, make, setText } from "../dom.js";

/** @import {Annotation} from "../state/annotation.js" */
/** @import {Action, Question} from "../types.js" */
/** @import {Workspace} from "../state/workspace.js" */

// Outside a review, the marks can wait for a pause in the editing.
const [PAUSE_MS, PAUSE_PER_SEGMENT_MS] = [400, 4];
// The model's work must not compete with the page's first paint.
const FIRST_PAUSE_MS = 100;
const CONTEXT_TOKENS = 16;

/** @param {Question} question */
const nameOf = ({ offset, segments }) => `${offset}:${segments}`;

export class Review {
  open = false;
  /** Put off until the others are answered, in the order put off. @type {string[]} */
  #postponed = [];
  /** The versions that questions have been asked for, and have come for. */
  #versions = { wanted: -1, had: -1 };
  #timer = 0;
  #shown = "";
  /** What an adjudication has not compared, or what has changed beneath it. */
  #notice = "";
  #workspace;

  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.#workspace = workspace;
    workspace.onChange(() => this.#draw());
    byId("review").addEventListener("click", () => this.toggle());
    byId("close-review").addEventListener("click", () => this.toggle());
    this.open = workspace.settings.adjudication && workspace.editable;
  }

  /** An answer given now would be to the question on show, about the state on show. */
  get #upToDate() {
    const { annotation, outbox } = this.#workspace;
    return this.#versions.had === annotation.state.version && !outbox.waiting.length;
  }

  /** @returns {Action[]} */
  get actions() {
    const { question } = this.#workspace;
    if (!question) return [];
    const answers = question.choices.map(({ key, label, operation, current }) => ({
      key: key.toUpperCase(),
      label: current ? `${label} (as now)` : label,
      run: () => {
        focusText();
        if (this.#upToDate) this.#workspace.edit(operation, `${question.prompt} ${label}`);
      },
    }));
    return [...answers, { key: "→", label: "Not now", run: () => this.#postpone(question) }];
  }

  toggle() {
    this.open = !this.open;
    if (this.open && !this.#upToDate) void this.#fetch();
    this.#ask();
    focusText();
  }

  /** @param {Question} question */
  #postpone(question) {
    this.#postponed = [...this.#postponed.filter((name) => name !== nameOf(question)), nameOf(question)];
    this.#ask();
  }

  #ask() {
    const turn = (/** @type {Question} */ question) => this.#postponed.indexOf(nameOf(question));
    const [question = null] = this.open ? [...this.#workspace.questions].sort((a, b) => turn(a) - turn(b)) : [];
    const before = this.#workspace.question;
    const moved = question && (!before || nameOf(before) !== nameOf(question));
    this.#workspace.set({
      question,
      ...(moved ? { selection: [], reveal: question.offset ?? question.segments[0] } : {}),
    });
  }

  async #fetch() {
    clearTimeout(this.#timer);
    const { ok, data } = await this.#workspace.server.get("review");
    if (!ok) this.#timer = setTimeout(() => void this.#fetch(), 10 * PAUSE_MS);
    if (!ok || data.version < this.#workspace.annotation.state.version) return;
    if (data.fault && this.#versions.had < 0) this.#workspace.warn(`The model cannot help just now. ${data.fault}`);
    if (data.version > this.#workspace.annotation.state.version) return void this.#workspace.refresh();
    this.#versions.had = data.version;
    if (data.notice && data.notice !== this.#notice && data.questions.length) this.#workspace.warn(data.notice);
    this.#notice = data.notice;
    this.#workspace.set({ questions: data.questions });
    this.#ask();
  }

  #draw() {
    const { annotation, questions, question, editable, settings } = this.#workspace;
    if (editable && this.#versions.wanted !== annotation.state.version) {
      const pause = this.#versions.wanted < 0 ? FIRST_PAUSE_MS : PAUSE_MS + PAUSE_PER_SEGMENT_MS * annotation.size;
      this.#versions.wanted = annotation.state.version;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => void this.#fetch(), this.open ? 0 : pause);
    }
    if (!editable && questions.length) this.#workspace.set({ questions: [], question: null });
    const known = this.#versions.had >= 0;
    setText(byId("review-count"), known ? String(questions.length) : "…");
    byId("review").ariaPressed = String(this.open);
    byId("review-card").hidden = !this.open || !editable;
    byId("review-card").ariaBusy = String(!this.#upToDate);

    const showing = JSON.stringify([question, questions.length, known, this.#notice]);
    if (showing === this.#shown) return;
    this.#shown = showing;
    const done = settings.adjudication
      ? this.#notice || "Every difference is settled."
      : "No doubts are left. The model can still be wrong where it is sure.";
    setText(byId("review-prompt"), question?.prompt ?? (known ? done : "Looking for questions…"));
    setText(byId("review-left"), question ? `${questions.length} left` : "");
    byId("review-quotes").replaceChildren(...(question ? quotes(annotation, question) : []));
    byId("review-choices").replaceChildren(...this.actions.map(button));
  }
}

/**
 * The words in question, since two segments may be too far apart to see at once.
 * @param {Annotation} annotation
 * @param {Question} question
 */
function quotes(annotation, { offset, segments }) {
  if (offset !== null) {
    const [token, { tokens }] = [annotation.tokenAt(offset), annotation.text];
    const before = tokens.slice(Math.max(token - CONTEXT_TOKENS, 0), token).join("");
    const after = tokens.slice(token, token + CONTEXT_TOKENS).join("");
    return [make("p", { dir: "auto" }, `… ${before}`, make("b", { class: "gap" }, "|"), ` ${after}…`)];
  }
  return segments.slice(0, 3).map((start) => {
    const index = annotation.segmentAt(start);
    const words = make("span", { dir: "auto" }, annotation.words(index, 2 * CONTEXT_TOKENS));
    return make("p", {}, make("span", { class: "number" }, String(index + 1)), words);
  });
}
