/** The document retold in time order: beside an axis where it has times, and otherwise in the graph's steps. */

import { byId, make, setAttribute } from "../dom.js";
import { segmentClasses } from "../state/css-classes.js";
import { Axis } from "./axis.js";

/** @import {Annotation} from "../state/annotation.js" */
/** @import {Workspace} from "../state/workspace.js" */
/** @import {Chart} from "./axis.js" */

export class Timeline {
  #pane = byId("timeline");
  #list = byId("timeline-rows");
  #axis = new Axis(byId("timeline-chart"));
  /** By the segment's start offset. @type {Map<number, HTMLElement>} */
  #passages = new Map();
  /** The state that is drawn, or whose chart is on its way. @type {Annotation | null} */
  #wanted = null;
  #workspace;

  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.#workspace = workspace;
    workspace.onChange(() => this.#draw());
    workspace.onReveal((offset) => this.#pane.hidden || this.bringIntoView(offset));
    byId("show-graph").addEventListener("click", () => this.#show(false));
    byId("show-timeline").addEventListener("click", () => this.#show(Boolean(this.#pane.hidden)));
  }

  /** @param {boolean} shown */
  #show(shown) {
    this.#pane.hidden = !shown;
    byId("graph").hidden = byId("zoom").hidden = shown;
    byId("show-graph").ariaPressed = String(!shown);
    byId("show-timeline").ariaPressed = String(shown);
    this.#workspace.set({ reveal: this.#workspace.cursor });
  }

  /** @param {number} offset */
  bringIntoView(offset) {
    const { annotation } = this.#workspace;
    this.#passages.get(annotation.starts[annotation.segmentAt(offset)])?.scrollIntoView({ block: "nearest" });
  }

  #draw() {
    const { annotation } = this.#workspace;
    if (this.#pane.hidden) return;
    if (annotation !== this.#wanted) {
      this.#wanted = annotation;
      if (annotation.state.times?.segments.some(Boolean)) void this.#fetchChart(annotation);
      else this.#drawRows(annotation, null);
    }
    const classesOf = segmentClasses(this.#workspace);
    for (const [start, passage] of this.#passages) {
      setAttribute(passage, "class", `passage ${classesOf(annotation.segmentAt(start))}`);
    }
  }

  /** @param {Annotation} annotation */
  async #fetchChart(annotation) {
    const { ok, data } = await this.#workspace.server.get("timeline");
    if (annotation !== this.#wanted) return;
    const first = !this.#passages.size;
    // A chart of a later version numbers other segments. The steps stand in until this page has that version too.
    const fits = ok && data.version === annotation.state.version;
    if (fits || !this.#workspace.outbox.waiting.length || first) this.#drawRows(annotation, fits ? data : null);
    this.#workspace.set(first ? { reveal: this.#workspace.cursor } : {});
  }

  /**
   * @param {Annotation} annotation
   * @param {Chart | null} chart
   */
  #drawRows(annotation, chart) {
    const passages = annotation.starts.map((start, index) => {
      const words = make("span", { class: "document-words" }, annotation.words(index));
      return make("p", { "data-start": start }, make("span", { class: "number" }, String(index + 1)), words);
    });
    this.#passages = new Map(annotation.starts.map((start, index) => [start, passages[index]]));
    const items = (chart ? datedRows(chart) : steps(annotation)).map(({ segments, caption, timed }) =>
      make(
        "li",
        { class: timed ? "timed" : "" },
        make("small", {}, caption),
        ...segments.map((index) => passages[index]),
      ),
    );
    byId("timeline-chart").className = chart ? "dated" : "steps";
    this.#list.replaceChildren(...items);
    this.#axis.show(chart);
  }
}

/** @typedef {{segments: number[], caption: string, timed?: boolean}} Row */

/**
 * @param {Chart} chart
 * @returns {Row[]}
 */
function datedRows({ rows }) {
  return rows.map(({ segment, when, timed }) => ({ segments: [segment], caption: when, timed }));
}

/**
 * @param {Annotation} annotation
 * @returns {Row[]}
 */
function steps({ size, state, isolated }) {
  const placed = size === 1 ? [[0]] : state.steps;
  return [
    ...placed.map((segments) => ({ segments, caption: segments.length > 1 ? "In no known order" : "" })),
    ...(isolated.length ? [{ segments: isolated, caption: "Not yet placed in time" }] : []),
  ];
}
