/** Dragging segments, from the text or the graph. Pads round the segment under the pointer offer each placement. */

import { byId, closest, focusText, setText } from "../dom.js";
import { describeOutcome, place, placementEdit } from "../actions/moves.js";
import { formatNumbers } from "../wording.js";

/** @import {Placement} from "../actions/moves.js" */
/** @import {GraphPane} from "../graph/graph-pane.js" */
/** @import {Workspace} from "../state/workspace.js" */

const DRAG_PIXELS = 6;
const SIDE_PAD_WIDTH = 80;
const SCROLL_ZONE = 36;
const PREVIEW_DELAY_MS = 90;
const UNFOLD_DELAY_MS = 900;

/**
 * @param {Workspace} workspace
 * @param {GraphPane} graph
 */
export function setUpDragAndDrop(workspace, graph) {
  byId("panes").addEventListener("pointerdown", (down) => {
    const source = closest(down.target, "[data-start]");
    if (!source || down.button || !workspace.canOrder || workspace.mode) return;
    new Drag(workspace, graph, down, source);
  });
}

class Drag {
  #pads = byId("drop-pads");
  #tip = byId("drag-tip");
  #listening = new AbortController();
  /** Empty until the pointer has moved far enough. @type {number[]} */
  #moved = [];
  /** What the indices here count by. */
  #seen;
  /** The segment that the pads surround. @type {HTMLElement | null} */
  #over = null;
  /** @type {{placement: Placement, anchors: number[]} | null} */
  #drop = null;
  /** @type {Element | null} */
  #lit = null;
  #unfolding = 0;
  #workspace;
  #graph;
  #pointer;

  /**
   * @param {Workspace} workspace
   * @param {GraphPane} graph
   * @param {PointerEvent} down
   * @param {HTMLElement} source
   */
  constructor(workspace, graph, down, source) {
    this.#workspace = workspace;
    this.#graph = graph;
    this.#pointer = down;
    this.#seen = workspace.annotation;
    const options = { signal: this.#listening.signal, capture: true };
    /** @param {PointerEvent} move */
    const follow = (move) => {
      this.#pointer = move;
      if (this.#moved.length) this.#aim();
      else if (Math.hypot(move.x - down.x, move.y - down.y) > DRAG_PIXELS) this.#begin(source);
    };
    addEventListener("pointermove", follow, options);
    addEventListener("scroll", () => this.#moved.length && this.#aim(true), options);
    addEventListener("pointerup", () => this.#end(true), options);
    addEventListener("pointercancel", () => this.#end(false), options);
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      if (!this.#moved.length) return;
      event.stopPropagation();
      if (event.key === "Escape") this.#end(false);
    };
    addEventListener("keydown", press, options);
  }

  /** @param {HTMLElement} source */
  #begin(source) {
    const { annotation, selected } = this.#workspace;
    const [start, fold] = [Number(source.dataset.start), this.#graph.foldAt(source)];
    const selection = fold.length ? fold.map((index) => annotation.starts[index]) : [start];
    if (!selected.includes(annotation.segmentAt(start))) this.#workspace.set({ selection, cursor: start });
    this.#workspace.set({ hovered: null });
    this.#moved = this.#workspace.selected;
    this.#seen = this.#workspace.annotation;
    focusText();
    document.body.classList.add("dragging");
    this.#tip.hidden = false;
    this.#say(`Drop ${formatNumbers(this.#moved)} on a segment or an edge`);
    this.#aim();
    this.#scrollAtEdges();
  }

  #aim(scrolled = false) {
    const { annotation } = this.#workspace;
    const { x, y } = this.#pointer;
    const at = (/** @type {string | undefined} */ offset) => annotation.segmentAt(Number(offset));
    if (scrolled || !closest(document.elementFromPoint(x, y), "#drop-pads")) {
      this.#pads.hidden = true;
      const segment = closest(document.elementFromPoint(x, y), "[data-start]");
      this.#surround(segment && !this.#moved.includes(at(segment.dataset.start)) ? segment : null);
    }
    const under = closest(document.elementFromPoint(x, y), "[data-placement], .edge");
    const { placement = "between", earlier, later } = under?.dataset ?? {};
    // Just after a fold is just after its last segment; no one time is the same as all of its own.
    const fold = this.#graph.foldAt(this.#over);
    const beside = (placement === "after" ? fold.at(-1) : undefined) ?? at(this.#over?.dataset.start);
    const anchors = earlier ? [at(earlier), at(later)] : [beside];
    const valid = under && !anchors.some((anchor) => this.#moved.includes(anchor));
    if (placement === "edge" && fold.length) this.#unfolding ||= setTimeout(() => this.#unfold(fold), UNFOLD_DELAY_MS);
    else this.#stopUnfolding();
    this.#offer(valid ? { placement: /** @type {Placement} */ (placement), anchors } : null, valid ? under : null);
    this.#placeTip();
  }

  /** @param {number[]} fold */
  #unfold(fold) {
    this.#graph.unfold(fold);
    requestAnimationFrame(() => this.#listening.signal.aborted || this.#aim(true));
  }

  #stopUnfolding() {
    clearTimeout(this.#unfolding);
    this.#unfolding = 0;
  }

  #placeTip() {
    const { x, y } = this.#pointer;
    const left = Math.min(x + 18, innerWidth - this.#tip.offsetWidth - 8);
    const top = Math.max(y + 22, this.#over ? this.#pads.getBoundingClientRect().bottom + 30 : 0);
    this.#tip.style.transform = `translate(${left}px, ${Math.min(top, innerHeight - 60)}px)`;
  }

  /** @param {HTMLElement | null} segment */
  #surround(segment) {
    this.#over = segment;
    if (!segment) return;
    const { left, right, top, height } = segment.getBoundingClientRect();
    const isNode = segment.matches(".node");
    // At the window's edge, the side pad covers part of the node rather than fall out of sight.
    const width = Math.min(right, innerWidth - (isNode ? SIDE_PAD_WIDTH : 0)) - left;
    Object.assign(this.#pads.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    this.#pads.className = isNode ? "around" : "across";
    this.#pads.classList.toggle("on-fold", segment.matches("[data-fold]"));
    this.#pads.hidden = false;
  }

  /**
   * @param {{placement: Placement, anchors: number[]} | null} drop
   * @param {Element | null} control
   */
  #offer(drop, control) {
    if (JSON.stringify(drop) === JSON.stringify(this.#drop)) return;
    this.#drop = drop;
    this.#lit?.removeAttribute("data-aimed");
    this.#lit = control;
    control?.setAttribute("data-aimed", "");
    if (!drop) return this.#say(`Drop ${formatNumbers(this.#moved)} on a segment or an edge`);
    const { operation, label } = placementEdit(this.#workspace, this.#moved, drop.placement, drop.anchors);
    this.#say(label);
    setTimeout(async () => {
      const result = this.#drop === drop ? await describeOutcome(this.#workspace, this.#moved, operation) : "";
      if (this.#drop === drop) this.#say(label, result);
    }, PREVIEW_DELAY_MS);
  }

  /** @param {string} label */
  #say(label, result = "") {
    setText(this.#tip.children[0], label);
    setText(this.#tip.children[1], result);
    this.#placeTip();
  }

  #scrollAtEdges() {
    if (this.#listening.signal.aborted) return;
    const { x, y } = this.#pointer;
    for (const pane of document.querySelectorAll(".scrolls")) {
      const { left, right, top, bottom } = pane.getBoundingClientRect();
      const depth = Math.max(y - bottom + SCROLL_ZONE, 0) - Math.max(top + SCROLL_ZONE - y, 0);
      if (depth && x > left && x < right) pane.scrollBy({ top: depth / 3, behavior: "instant" });
    }
    requestAnimationFrame(() => this.#scrollAtEdges());
  }

  /** @param {boolean} dropped */
  #end(dropped) {
    this.#listening.abort();
    this.#stopUnfolding();
    if (!this.#moved.length) return;
    if (dropped && String(this.#seen.starts) !== String(this.#workspace.annotation.starts)) {
      this.#workspace.warn("The segments were renumbered during the drag, so nothing was moved. Drag again.");
    } else if (dropped && this.#drop) {
      place(this.#workspace, this.#moved, this.#drop.placement, this.#drop.anchors, this.#seen);
    }
    this.#offer(null, null);
    this.#pads.hidden = this.#tip.hidden = true;
    document.body.classList.remove("dragging");
  }
}
