/** All that the editor knows: the server's last state, what is selected, and what is under way. Panes draw from it. */

import { Annotation, edgesAlong } from "./annotation.js";
import { changesBetween } from "./changes.js";
import { Outbox } from "./outbox.js";

/** @import {Entry} from "./outbox.js" */
/** @import {Reply, Server} from "./server.js" */
/** @import {Action, Badge, Highlight, Mode, Operation, Question, Settings, State, SuggestedEdge} from "../types.js" */

/** @typedef {(operation: Operation, before: Annotation, answer: State) => void} SavedListener */

export class Workspace {
  /**
   * Offsets, in the order chosen. Each stands for the segment that holds it, so a selection outlasts cuts and merges.
   * @type {number[]}
   */
  selection = [];
  /** The offset that the arrow keys move from. @type {number | null} */
  cursor = null;
  /** @type {number | null} */
  hovered = null;
  /** @type {Mode | null} */
  mode = null;
  /** The token that would be cut before. @type {number | null} */
  caret = null;
  /** The segment that would be picked or dropped on. @type {number | null} */
  target = null;
  /** What the last edit or refusal concerned. @type {Highlight | null} */
  highlight = null;
  /** What a pointed-at control would do; it hides the highlight. @type {Highlight | null} */
  preview = null;
  /** @type {{message: string, actions?: Action[], warning?: boolean} | null} */
  notice = null;
  /** @type {Question[]} */
  questions = [];
  /** The question being asked. @type {Question | null} */
  question = null;
  /** An offset for both panes to bring into view at the next drawing. @type {number | null} */
  reveal = null;
  /** The offset that segments were last made background to. @type {number | null} */
  backgroundAnchor = null;
  /** A submit or skip is under way; an edit made now would be left behind. */
  leaving = false;
  /** Arrows that the graph does not have, drawn dashed to show a choice. @type {SuggestedEdge[]} */
  suggestedEdges = [];
  /**
   * What features add to each segment, in the text, the graph and the timeline. Each function is called once a drawing,
   * and the function that it returns once a segment.
   * @type {{classes: (() => (index: number) => string)[], badges: (() => (index: number) => Badge | null)[]}}
   */
  decorations = { classes: [], badges: [] };
  /** @type {(() => void)[]} */
  #panes = [];
  /** @type {((offset: number) => void)[]} */
  #scrollers = [];
  /** @type {SavedListener[]} */
  #savedListeners = [];
  #drawingDue = false;

  /**
   * @param {Settings} settings
   * @param {Server} server
   * @param {Annotation} annotation
   */
  constructor(settings, server, annotation) {
    this.settings = settings;
    this.server = server;
    this.annotation = annotation;
    const answered = this.#answered.bind(this);
    this.outbox = new Outbox(server, settings.storage_key, answered, () => this.set({}));
  }

  get editable() {
    return this.annotation.state.editable;
  }

  get canCut() {
    return this.editable && this.settings.layers !== "order";
  }

  get canOrder() {
    return this.editable && this.settings.layers !== "segments";
  }

  /** The selected segments' indices, in the order chosen. */
  get selected() {
    return [...new Set(this.selection.map((offset) => this.annotation.segmentAt(offset)))];
  }

  /** The selection is the second half of a cut that has had no answer, so `selected` still stands for both halves. */
  get awaitsCut() {
    return this.outbox.waiting.some(
      ({ operation: { type, offset } }) => type === "split" && this.selection.includes(Number(offset)),
    );
  }

  /** @param {() => void} draw */
  onChange(draw) {
    this.#panes.push(draw);
  }

  /**
   * Scrolling makes the browser lay out the page, so it waits until every pane is drawn.
   * @param {(offset: number) => void} scroll
   */
  onReveal(scroll) {
    this.#scrollers.push(scroll);
  }

  /**
   * Hear of each edit of this page that the server has applied, once its result is in `annotation`.
   * @param {SavedListener} listener
   */
  onSaved(listener) {
    this.#savedListeners.push(listener);
  }

  /** @param {Partial<Workspace>} changes */
  set(changes) {
    Object.assign(this, changes);
    if (this.#drawingDue) return;
    this.#drawingDue = true;
    queueMicrotask(() => {
      this.#drawingDue = false;
      for (const draw of this.#panes) draw();
      const { reveal } = this;
      this.reveal = null;
      if (reveal !== null && this.annotation.size) for (const scroll of this.#scrollers) scroll(reveal);
    });
  }

  /**
   * @param {number[]} indices
   * @param {number | undefined} cursor
   */
  select(indices, cursor = indices.at(-1)) {
    const { starts } = this.annotation;
    const moved = cursor === undefined ? {} : { cursor: starts[cursor], reveal: starts[cursor] };
    this.set({ selection: indices.map((index) => starts[index]), preview: null, ...moved });
    if (!this.notice) this.set({ highlight: null });
  }

  /**
   * Select the run of text from the segment chosen first to this one.
   * @param {number} segment
   */
  extendSelection(segment) {
    const [from = segment] = this.selected;
    const step = Math.sign(segment - from);
    this.select(Array.from({ length: Math.abs(segment - from) + 1 }, (_, place) => from + step * place));
  }

  /** @param {number} segment */
  toggleSelected(segment) {
    const others = this.selected.filter((index) => index !== segment);
    this.select(others.length < this.selected.length ? others : [...others, segment], segment);
  }

  /** @param {Mode | null} mode */
  enter(mode) {
    this.set({ mode, caret: null, target: null, preview: null });
  }

  /**
   * @param {Operation} operation
   * @param {string} label Says what was asked for, should the edit have to wait or be refused.
   */
  edit(operation, label) {
    if (this.leaving) return this.warn(`This document is being closed, so “${label}” was not applied.`);
    this.enter(null);
    this.set({ notice: null, highlight: null });
    this.outbox.add(operation, label, this.annotation.state.version);
  }

  undo() {
    this.edit({ type: "undo" }, "Undo");
  }

  /** @param {string} message */
  warn(message) {
    this.set({ notice: { message, warning: true } });
  }

  /** Show what other tabs and people have done meanwhile. */
  async refresh() {
    const { ok, data } = await this.server.get("state");
    if (!ok || this.outbox.waiting.length || !this.#show(data)) return;
    this.set({ notice: { message: "This annotation was changed elsewhere. You now see it as it stands." } });
  }

  /** @param {State} state */
  #show(state) {
    if (state.version <= this.annotation.state.version) return false;
    const annotation = new Annotation(this.annotation.text, state);
    // These hold indices, which a change of cuts shifts.
    if (String(annotation.starts) !== String(this.annotation.starts) || !state.editable) {
      this.set({
        hovered: null,
        ...(this.mode?.name === "cutting" && state.editable ? {} : { mode: null, target: null }),
      });
    }
    this.set({ annotation, highlight: null, preview: null });
    if (!annotation.fitsTokens) void this.#reloadText();
    return true;
  }

  async #reloadText() {
    const { ok, data } = await this.server.get("text");
    if (ok) this.set({ annotation: new Annotation(data, this.annotation.state) });
  }

  /**
   * @param {Entry} entry
   * @param {Reply} reply
   */
  #answered({ operation }, { ok, status, data, message }) {
    const before = this.annotation;
    if (ok || status === 409) this.#show(ok ? data : data.state);
    if (ok && ["undo", "redo"].includes(operation.type)) this.highlightChanges(before);
    if (ok) for (const listener of this.#savedListeners) listener(operation, before, data);
    if (ok && operation.type === "move") this.set({ reveal: this.cursor });
    if (status === 422 && data.path) this.#showCycle(message, data.path, data.repair);
    else if (status === 422) this.warn(message);
  }

  /**
   * Outline what differs from an earlier state.
   * @param {Annotation} before
   */
  highlightChanges(before) {
    const changes = changesBetween(before, this.annotation);
    const { segments, drawn } = changes;
    this.set({
      highlight: { tone: "changed", segments, edges: drawn },
      reveal: this.annotation.starts[segments[0]] ?? null,
    });
    return changes;
  }

  /**
   * @param {string} message
   * @param {number[]} starts
   * @param {Operation} repair
   */
  #showCycle(message, starts, repair) {
    const segments = starts.map((start) => this.annotation.segmentAt(start));
    const label = `Move ${segments[segments.length - 1] + 1} just before ${segments[0] + 1}`;
    this.set({
      highlight: { tone: "cycle", segments, edges: edgesAlong(segments) },
      notice: { message, warning: true, actions: [{ label, key: "Enter", run: () => this.edit(repair, label) }] },
    });
  }
}
