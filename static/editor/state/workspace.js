/** All that the editor knows: the server's last state, what is selected, and what is under way. Panes draw from it. */

import { formatNumbers } from "../wording.js";
import { Annotation, edgesAlong } from "./annotation.js";
import { changesBetween } from "./changes.js";
import { makeEdit, recuts, typedText } from "./edits.js";
import { History } from "./history.js";
import { Outbox } from "./outbox.js";

/** @import {Edit, Entry, Store, Surroundings} from "./outbox.js" */
/** @import {Reply, Server, Trouble} from "./server.js" */
/** @import {Action, Badge, Highlight, Mode, Operation, Question, Settings, State} from "../types.js" */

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
  /** One that offers actions goes as soon as the state changes. @type {{message: string, actions?: Action[], warning?: boolean} | null} */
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
  /** What the last request said of the connection and the sign-in. @type {{kind: Trouble, message: string} | null} */
  trouble = null;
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
  /** The last version that brought a change made elsewhere. */
  #changedElsewhere = 0;

  /**
   * @param {Settings} settings
   * @param {Server} server
   * @param {Annotation} annotation
   * @param {Surroundings & {tabStore: () => Store}} surroundings
   */
  constructor(settings, server, annotation, surroundings) {
    this.settings = settings;
    this.server = server;
    this.annotation = annotation;
    const listener = { answered: this.#answered.bind(this), changed: () => this.set({}) };
    this.outbox = new Outbox(server, settings.storage_key, listener, surroundings);
    server.onReply(({ trouble, message }, route) => {
      if (this.outbox.stalled && route !== "edits") return;
      if (trouble !== this.trouble?.kind) this.set({ trouble: trouble ? { kind: trouble, message } : null });
    });
    this.history = new History(this, surroundings.tabStore);
  }

  get editable() {
    return this.annotation.state.editable && !this.isGone;
  }

  /** Waiting or signing in again will not bring the annotation back. */
  get isGone() {
    return ["removed", "deleted", "withdrawn"].includes(this.trouble?.kind ?? "");
  }

  get saveStatus() {
    const { waiting, held } = this.outbox;
    if (this.trouble) return this.trouble.kind;
    if (waiting.length) return "saving";
    return held.length ? "unapplied" : this.editable ? "saved" : "read-only";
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
    if (!this.notice) return this.set({ highlight: null });
    // The notice is no longer what its reader is about, so it gives up its keys.
    this.notice.actions = this.notice.actions?.map((action) => ({ ...action, key: undefined }));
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
    if (mode && this.notice?.actions) this.set({ notice: null, highlight: null });
  }

  /**
   * @param {Operation} operation
   * @param {string} label Says what was asked for, should the edit have to wait or be refused.
   * @param {Annotation} seen What was on screen when a dialog opened or a drag began.
   * @returns {boolean} Whether it is on its way.
   */
  edit(operation, label, seen = this.annotation) {
    const edit = makeEdit(operation, label, seen);
    const obstacle = this.#obstacleTo(edit, seen);
    if (obstacle && (seen !== this.annotation || typedText(operation))) this.outbox.hold(edit, obstacle);
    else if (obstacle) this.warn(`“${label}” was not applied. ${obstacle}`);
    this.enter(null);
    if (obstacle) return false;
    this.set({ notice: null, highlight: null });
    if (!("edit" in operation)) this.history.remember(edit.id, label);
    this.outbox.add(edit, this.annotation.state.version);
    return true;
  }

  /**
   * @param {Edit} edit
   * @param {Annotation} seen
   */
  #obstacleTo({ segments, once }, seen) {
    const { waiting } = this.outbox;
    if (this.leaving) return "This document is being closed.";
    if (seen.state.version < this.#changedElsewhere) return "This annotation was changed elsewhere meanwhile.";
    if (once && (waiting.length || seen !== this.annotation)) return "It rests on an order that has since changed.";
    const recut = waiting.find(({ operation }) => recuts(operation, segments, this.annotation));
    return recut && `“${recut.label}” changes one of its segments, and is not saved yet.`;
  }

  undo() {
    void this.history.step("undo");
  }

  /** @param {string} message */
  warn(message) {
    this.set({ notice: { message, warning: true } });
  }

  /** Show what other tabs and people have done meanwhile. */
  async refresh() {
    const { ok, data } = await this.server.get("state");
    if (!ok || this.outbox.waiting.length || !this.#show(data) || !data.editable) return;
    this.set({ notice: { message: "This annotation was changed elsewhere. You now see it as it stands." } });
  }

  /**
   * @param {State} state
   * @param {Entry} [cause] The edit of this page that it answers.
   */
  #show(state, cause) {
    const shown = this.annotation.state.version;
    if (state.version <= shown) return false;
    if (cause?.version !== shown || state.version !== shown + 1) this.#changedElsewhere = state.version;
    if (this.notice?.actions) this.set({ notice: null });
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
  #answered(entry, { ok, status, data, message }) {
    const [{ operation }, before] = [entry, this.annotation];
    if (ok) this.#show(data, entry);
    else if (data.state) this.#show(data.state);
    if (ok && ["undo", "redo"].includes(operation.type)) this.highlightChanges(before);
    if (ok) for (const listener of this.#savedListeners) listener(operation, before, data);
    if (ok && operation.type === "move") this.set({ reveal: this.cursor });
    if (status === 422 && data.path) this.#showCycle(message, data.path, data.repair);
    else if (ok || this.outbox.held.some(({ id }) => id === entry.id)) return;
    else if (data.releases) {
      const run = () => this.edit({ ...operation, release: true }, entry.label);
      this.set({ notice: { message, warning: true, actions: [{ label: `${entry.label} anyway`, run }] } });
    } else this.warn(message);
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
    const moved = /** @type {number[]} */ (repair.segments).map((start) => this.annotation.segmentAt(start));
    const label = `Move ${formatNumbers(moved)} just before ${segments[0] + 1}`;
    this.set({
      highlight: { tone: "cycle", segments, edges: edgesAlong(segments) },
      notice: { message, warning: true, actions: [{ label, key: "Enter", run: () => this.edit(repair, label) }] },
    });
  }
}
