/** The document retold in time order. */

import { byId, make, setAttribute } from "../dom.js";
import { segmentClasses } from "../state/css-classes.js";

/** @import {Annotation} from "../state/annotation.js" */
/** @import {Workspace} from "../state/workspace.js" */

export class Timeline {
  #list = byId("timeline");
  /** By segment index. @type {HTMLElement[]} */
  #passages = [];
  /** @type {Annotation | null} */
  #drawn = null;
  #workspace;

  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.#workspace = workspace;
    workspace.onChange(() => this.#draw());
    workspace.onReveal((offset) => this.#list.hidden || this.bringIntoView(offset));
    byId("show-graph").addEventListener("click", () => this.#show(false));
    byId("show-timeline").addEventListener("click", () => this.#show(Boolean(this.#list.hidden)));
  }

  /** @param {boolean} shown */
  #show(shown) {
    this.#list.hidden = !shown;
    byId("graph").hidden = byId("zoom").hidden = shown;
    byId("show-graph").ariaPressed = String(!shown);
    byId("show-timeline").ariaPressed = String(shown);
    this.#workspace.set({ reveal: this.#workspace.cursor });
  }

  /** @param {number} offset */
  bringIntoView(offset) {
    this.#passages[this.#workspace.annotation.segmentAt(offset)]?.scrollIntoView({ block: "nearest" });
  }

  #draw() {
    const { annotation } = this.#workspace;
    if (this.#list.hidden) return;
    if (annotation !== this.#drawn) this.#drawSteps(annotation);
    this.#drawn = annotation;
    const classesOf = segmentClasses(this.#workspace);
    this.#passages.forEach((passage, index) => setAttribute(passage, "class", `passage ${classesOf(index)}`));
  }

  /** @param {Annotation} annotation */
  #drawSteps(annotation) {
    this.#passages = annotation.starts.map((start, index) => {
      const words = make("span", { dir: "auto" }, annotation.words(index));
      return make("p", { "data-start": start }, make("span", { class: "number" }, String(index + 1)), words);
    });
    /**
     * @param {number[]} segments
     * @param {string} caption
     */
    const step = (segments, caption) =>
      make("li", {}, make("small", {}, caption), ...segments.map((index) => this.#passages[index]));
    const steps = annotation.size === 1 ? [[0]] : annotation.state.steps;
    this.#list.replaceChildren(
      ...steps.map((segments) => step(segments, segments.length > 1 ? "In no known order" : "")),
      ...(annotation.isolated.length ? [step(annotation.isolated, "Not yet placed in time")] : []),
    );
  }
}
