/** The text: a numbered row for each segment, a mark at each candidate boundary, and time expressions highlighted. */

import { badgeDrawer } from "../badges.js";
import { byId, KeyedChildren, make, setAttribute, setText } from "../dom.js";
import { classNames, segmentClasses } from "../state/css-classes.js";

/** @import {Annotation} from "../state/annotation.js" */
/** @import {Tokens} from "../types.js" */
/** @import {Workspace} from "../state/workspace.js" */

// More new rows than this are not the work of a cut or a join, and are laid out only as they come into view.
const MOST_RECUT_ROWS = 8;

export class TextPane {
  #list = byId("segments");
  #children = new KeyedChildren(this.#list);
  /** @type {HTMLElement[]} */
  #rows = [];
  /** Each token's element, made once and moved from row to row. @type {HTMLElement[]} */
  #tokens = [];
  /** The mark before a token, by its offset. @type {Map<number, HTMLElement>} */
  #candidates = new Map();
  /** @type {Annotation | null} */
  #drawn = null;
  /** @type {HTMLElement | undefined} */
  #caret;
  #workspace;

  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.#workspace = workspace;
    workspace.onChange(() => this.#draw());
    workspace.onReveal((offset) => this.bringIntoView(offset));
    byId("all-marks").addEventListener("click", () => {
      byId("all-marks").ariaPressed = String(this.#list.classList.toggle("all-marks"));
    });
  }

  /** @param {number} offset */
  bringIntoView(offset) {
    const { annotation } = this.#workspace;
    const row = this.#rows[annotation.segmentAt(offset)];
    const whole = annotation.startsSegment(offset) && row.offsetHeight < this.#list.clientHeight / 2;
    (whole ? row : this.#tokens[annotation.tokenAt(offset)]).scrollIntoView({ block: "nearest" });
  }

  #draw() {
    const { annotation, selected, cursor, caret, question } = this.#workspace;
    if (annotation.text !== this.#drawn?.text) this.#makeTokens(annotation.text);
    if (annotation !== this.#drawn) this.#drawRows(annotation);
    this.#drawn = annotation;

    const [classesOf, boundaryClasses] = [segmentClasses(this.#workspace), this.#boundaryClasses()];
    const [drawBadges, chosen] = [badgeDrawer(this.#workspace), new Set(selected)];
    this.#rows.forEach((row, index) => {
      drawBadges(row.children[4], index);
      setAttribute(row, "class", `segment ${classesOf(index)}`);
      setAttribute(row, "aria-selected", String(chosen.has(index)));
      setAttribute(row.children[0], "class", `boundary ${boundaryClasses(annotation.starts[index])}`);
    });
    const likely = new Set(annotation.text.likely);
    for (const [offset, mark] of this.#candidates) {
      setAttribute(mark, "class", `candidate ${likely.has(offset) ? "" : "unlikely"} ${boundaryClasses(offset)}`);
    }
    if (cursor !== null) setAttribute(this.#list, "aria-activedescendant", this.#rows[annotation.segmentAt(cursor)].id);

    const asked = question?.boundaries.find(
      (offset) => !annotation.startsSegment(offset) && !this.#candidates.has(offset),
    );
    const pointed = caret ?? (asked === undefined ? null : annotation.tokenAt(asked));
    this.#caret?.classList.remove("caret");
    this.#caret = pointed === null ? undefined : this.#tokens[pointed];
    this.#caret?.classList.add("caret");
  }

  /** @returns {(offset: number) => string} */
  #boundaryClasses() {
    const { annotation, questions, question, outbox } = this.#workspace;
    const pinned = new Set([...annotation.pinnedCuts, ...annotation.state.pins.joins]);
    const doubted = new Set(questions.flatMap(({ boundaries }) => boundaries));
    const waiting = new Set(outbox.waiting.map(({ operation }) => operation.offset));
    return (offset) =>
      classNames({
        pinned: pinned.has(offset),
        doubtful: doubted.has(offset) && !pinned.has(offset),
        waiting: waiting.has(offset),
        asked: question?.boundaries.includes(offset),
      });
  }

  /** @param {Tokens} text */
  #makeTokens({ offsets, tokens, candidates, time_expressions: expressions }) {
    const timed = [...expressions].sort((a, b) => b[0] - a[0]);
    this.#tokens = tokens.map((token, index) => {
      while (timed.length && timed[timed.length - 1][1] <= offsets[index]) timed.pop();
      const [start, end] = timed.at(-1) ?? [Infinity, Infinity];
      // A lone line break before a small letter only wraps a line; others shape lists and headings.
      const shown = /^\p{Ll}/u.test(tokens[index + 1] ?? "") ? token.replace(/(?<=\S)[ \t\r]*\n[ \t]*$/, " ") : token;
      const element = make("span", { class: "token", "data-token": index });
      if (start > offsets[index]) element.append(shown);
      else if (offsets[index + 1] < end) element.append(make("mark", {}, shown));
      else element.append(make("mark", {}, shown.trimEnd()), shown.slice(shown.trimEnd().length));
      return element;
    });
    this.#candidates = new Map(
      candidates.map((offset) => [offset, make("span", { "data-cut": offset, title: "Cut here" })]),
    );
    this.#children.update([], () => this.#list);
  }

  /** @param {Annotation} annotation */
  #drawRows(annotation) {
    const { segments, notes } = annotation.state;
    const notesOf = segments.map(() => /** @type {string[]} */ ([]));
    for (const { offset, target, text } of notes) {
      notesOf[annotation.segmentAt(offset)].push(target === "boundary" ? `On the boundary: ${text}` : text);
    }
    const keys = segments.map(({ start, end }) => `${start}-${end}`);
    const kept = new Set(this.#rows);
    this.#rows = this.#children.update(keys, (index) => this.#makeRow(annotation, index));
    // A row that is laid out late has a guessed height until then, which would throw the text far from the cut.
    const made = this.#rows.filter((row) => !kept.has(row));
    if (made.length <= MOST_RECUT_ROWS) for (const row of made) row.style.contentVisibility = "visible";
    this.#rows.forEach((row, index) => {
      setText(row.children[1], String(index + 1));
      setText(row.children[3], notesOf[index].join("\n"));
    });
  }

  /**
   * @param {Annotation} annotation
   * @param {number} index
   */
  #makeRow(annotation, index) {
    const start = annotation.starts[index];
    const [first, end] = annotation.tokensOf(index);
    const words = make("span", { class: "words document-words" });
    for (let token = first; token < end; token += 1) {
      const mark = token > first && this.#candidates.get(annotation.text.offsets[token]);
      words.append(...(mark ? [mark] : []), this.#tokens[token]);
    }
    const join = make("span", { class: "join", "data-join": start, title: "Remove this boundary" }, "Join");
    return make(
      "div",
      { id: `segment-${start}`, role: "option", "data-start": start },
      make("span", { "aria-hidden": "true" }, ...(index ? [join] : [])),
      make("span", { class: "number" }),
      words,
      make("span", { class: "notes", dir: "auto" }),
      make("span", { class: "badges" }),
    );
  }
}
