/** The review's card: the question, the words that it is about, and its answers. */

import { button, byId, make, setText } from "../dom.js";

/** @import {Annotation} from "../state/annotation.js" */
/** @import {Action, ReviewReply, Question} from "../types.js" */
/** @import {Workspace} from "../state/workspace.js" */

/**
 * `point` hears when the pointer or the focus comes to its button, and leaves.
 * @typedef {Action & {current?: boolean, releases?: string[], point?: (pointed: boolean) => void}} Answer
 */

/**
 * @typedef {object} View
 * @property {boolean} open
 * @property {boolean} busy The question on show may be out of date.
 * @property {ReviewReply | null} found
 * @property {Answer[]} answers
 * @property {Action | null} notNow
 * @property {boolean} moving The segments in question are selected, to be moved by hand.
 */

const CONTEXT_TOKENS = 11;
const QUOTED_SEGMENTS = 3;
const MOVING = "Elsewhere: drag the selection to its place, or choose a move below.";

export class ReviewCard {
  #shown = "";

  /**
   * @param {Workspace} workspace
   * @param {View} view
   */
  draw({ annotation, question, editable, settings }, { open, busy, found, answers, notNow, moving }) {
    const count = found ? `${found.questions.length}${found.more ? "+" : ""}` : "…";
    setText(byId("review-count"), count);
    byId("review").ariaPressed = String(open);
    byId("review-card").hidden = !open || !editable;
    byId("review-card").ariaBusy = String(busy);

    const showing = JSON.stringify([question, count, found?.notice, found?.fault, moving]);
    if (showing === this.#shown) return;
    this.#shown = showing;
    const [title, ...remarks] = question ? [question.prompt] : ending(found, settings.adjudication);
    setText(byId("review-prompt"), title);
    setText(byId("review-left"), question ? `${count} left` : "");
    byId("review-later").replaceChildren(...(notNow ? [button(notNow)] : []));
    byId("review-quotes").replaceChildren(...(question ? quotes(annotation, question) : remarks.map(remark)));
    byId("review-choices").replaceChildren(...answers.map(answerButton), ...(moving ? [remark(MOVING)] : []));
  }
}

/**
 * What the card says with no question to ask: a title, and what a review cannot promise.
 * @param {ReviewReply | null} found
 * @param {boolean} adjudication
 */
function ending(found, adjudication) {
  if (!found) return ["Looking for questions…"];
  const { fault, notice, caveat } = found;
  if (fault) return ["Nothing could be reviewed", fault];
  const lines = adjudication
    ? [notice ? "No differences to ask about" : "Every difference is settled", notice, caveat]
    : ["No more questions", caveat, notice, "Read the rest yourself before you submit."];
  return lines.filter(Boolean);
}

/** @param {string} text */
function remark(text) {
  return make("p", { class: "remark" }, text);
}

/** @param {Answer} answer */
function answerButton({ key = "", label, run, current, releases = [], point }) {
  // The server puts the document's own words, and nothing else, in curly quotes.
  const parts = label.split(/(“.*?”)/).map((part, index) => (index % 2 ? make("bdi", { class: "document-words" }, part) : part));
  const words = make("span", {}, ...parts, ...(current ? [" ", make("em", {}, "(as now)")] : []));
  if (releases.length) words.append(make("strong", {}, ` Releases what you pinned: ${releases.join("; ")}.`));
  const element = make("button", { type: "button" }, make("kbd", { "aria-hidden": "true" }, key), words);
  element.addEventListener("click", run);
  // Not pointerenter, which also comes when the next question's button appears under a resting pointer.
  element.addEventListener("pointermove", () => point?.(true));
  element.addEventListener("focus", () => point?.(true));
  for (const type of ["pointerleave", "blur"]) element.addEventListener(type, () => point?.(false));
  return element;
}

/**
 * The words in question, since the panes may be showing another part of the text.
 * @param {Annotation} annotation
 * @param {Question} question
 */
function quotes(annotation, { boundaries, segments }) {
  if (boundaries.length) return [aroundBoundaries(annotation, boundaries)];
  const quoted =
    segments.length > QUOTED_SEGMENTS ? [...segments.slice(0, QUOTED_SEGMENTS - 1), ...segments.slice(-1)] : segments;
  return quoted.map((start) => {
    const index = annotation.segmentAt(start);
    const words = make("span", { class: "quoted document-words" }, annotation.words(index, 4 * CONTEXT_TOKENS));
    return make("p", { class: "of-segment" }, make("span", { class: "number" }, String(index + 1)), words);
  });
}

/**
 * @param {Annotation} annotation
 * @param {number[]} boundaries One, or the two ends of a short clause.
 */
function aroundBoundaries(annotation, boundaries) {
  const { tokens } = annotation.text;
  const [first, last = first] = boundaries.map((offset) => annotation.tokenAt(offset));
  const [from, to] = [Math.max(first - CONTEXT_TOKENS, 0), last + CONTEXT_TOKENS];
  const gap = () => make("b", { class: "gap" }, "|");
  const marked = first < last ? [make("span", { class: "marked" }, tokens.slice(first, last).join("")), gap()] : [];
  return make(
    "p",
    { class: "quoted document-words" },
    `${from > 0 ? "… " : ""}${tokens.slice(from, first).join("")}`,
    gap(),
    ...marked,
    `${tokens.slice(last, to).join("")}${to < tokens.length ? "…" : ""}`,
  );
}
