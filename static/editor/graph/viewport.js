/** Panning, zooming and fitting the graph. It pans by scrolling, so the wheel, scroll bars and touch work as ever. */

import { byId, closest } from "../dom.js";

export const MARGIN = 12;
const ZOOM_STEP = 1.25;
const [SMALLEST, SMALLEST_READABLE, LARGEST] = [0.05, 0.85, 2.5];
// A wide graph gives up some of its nodes' width, then some of its type's size, and then more width.
const [NARROWEST, NARROW, WIDEST] = [0.6, 0.8, 2.2];

export class Viewport {
  #frame = byId("graph");
  #extent = byId("graph-extent");
  #world = byId("graph-world");
  #size = { width: 1, height: 1 };
  #scale = 1;
  /** What sets the scale: the size of type that can be read, the whole graph, or a person. */
  #scaling = /** @type {"reading" | "whole" | "zoomed"} */ ("reading");
  /** Read only when it changes, since reading it makes the browser lay out the whole page. */
  #pane = this.#measure();
  /** How high the frame was when the whole graph was last asked for. */
  #heightToFit = 0;

  /** @param {() => void} resized */
  constructor(resized) {
    new ResizeObserver(() => {
      const pane = this.#measure();
      if (!pane.width || (pane.width === this.#pane.width && pane.height === this.#pane.height)) return;
      this.#pane = pane;
      resized();
    }).observe(this.#frame);
    this.#frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.#frame.addEventListener("pointerdown", (event) => this.#pan(event));
    byId("zoom-in").addEventListener("click", () => this.#zoom(ZOOM_STEP));
    byId("zoom-out").addEventListener("click", () => this.#zoom(1 / ZOOM_STEP));
  }

  /** The height that a graph can have without scrolling. */
  get room() {
    return this.#pane.height - 2 * MARGIN;
  }

  /** The height counts what notices and the review card take, so that the graph keeps still as they come and go. */
  #measure() {
    const height = byId("action-bar").getBoundingClientRect().top - this.#frame.getBoundingClientRect().top;
    return { width: this.#frame.clientWidth, height: Math.round(height) };
  }

  /**
   * Make room for a graph. Returns how much to stretch it sideways: wider nodes hold more words at the same size.
   * @param {number} width
   * @param {number} heightAtRest What the scale goes by.
   * @param {number} height
   */
  makeRoom(width, heightAtRest, height) {
    const [narrow, narrowest] = [NARROW, NARROWEST].map((share) => this.#pane.width / (width * share + 2 * MARGIN));
    const across = Math.min(Math.max(narrow, SMALLEST_READABLE), narrowest, 1);
    const down = this.#pane.height / (heightAtRest + 2 * MARGIN);
    const reading = Math.max(Math.min(across, down < SMALLEST_READABLE ? 1 : down), SMALLEST_READABLE);
    const whole = Math.max(Math.min(across, this.#heightToFit / (height + 2 * MARGIN)), SMALLEST);
    const scale = this.#scaling === "whole" ? whole : reading;
    const stretch = Math.min(Math.max((this.#pane.width / scale - 2 * MARGIN) / width, NARROWEST), WIDEST / scale);
    this.#size = { width: width * stretch + 2 * MARGIN, height: height + 2 * MARGIN };
    this.#apply(this.#scaling === "zoomed" ? this.#scale : scale);
    return stretch;
  }

  /** From the next drawing on, show the whole graph or, if that was asked for last, return to reading size. */
  toggleFit() {
    this.#scaling = this.#scaling === "whole" ? "reading" : "whole";
    this.#heightToFit = this.#frame.clientHeight;
    return this.#scaling === "whole";
  }

  reset() {
    this.#scaling = "reading";
  }

  /**
   * @param {number} factor
   * @param {{x: number, y: number}} still The point of the frame that stays put.
   */
  #zoom(factor, still = { x: this.#frame.clientWidth / 2, y: this.#frame.clientHeight / 2 }) {
    const { scrollLeft, scrollTop } = this.#frame;
    const [before, indent] = [this.#scale, this.#extent.offsetLeft];
    this.#scaling = "zoomed";
    this.#apply(before * factor);
    const growth = this.#scale / before;
    const left = (scrollLeft + still.x - indent) * growth - still.x;
    this.#frame.scrollTo({ left, top: (scrollTop + still.y) * growth - still.y, behavior: "instant" });
  }

  /**
   * Scroll to where a node will be; the node itself may still be gliding there.
   * @param {number[]} centre
   * @param {ScrollBehavior} behavior
   */
  bringIntoView([x, y], behavior) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#frame;
    const [left, top] = [(x + this.#size.width / 2) * this.#scale, (y + MARGIN) * this.#scale];
    const clear = { x: Math.min(110 * this.#scale, clientWidth / 2), y: clientHeight / 5 };
    this.#frame.scrollTo({
      left: Math.min(Math.max(scrollLeft, left + clear.x - clientWidth), left - clear.x),
      top: Math.min(Math.max(scrollTop, top + clear.y - clientHeight), top - clear.y),
      behavior,
    });
  }

  /** @param {number} scale */
  #apply(scale) {
    const { width, height } = this.#size;
    this.#scale = Math.min(Math.max(scale, SMALLEST), LARGEST);
    this.#extent.style.width = `${Math.floor(width * this.#scale)}px`;
    this.#extent.style.height = `${Math.floor(height * this.#scale)}px`;
    this.#world.style.transform = `scale(${this.#scale}) translateY(${MARGIN}px)`;
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top } = this.#frame.getBoundingClientRect();
    const step = Math.max(-25, Math.min(25, event.deltaY));
    this.#zoom(Math.exp(-step / 120), { x: event.clientX - left, y: event.clientY - top });
  }

  /** @param {PointerEvent} down */
  #pan(down) {
    const onScrollBar = down.target === this.#frame && down.offsetX >= this.#frame.clientWidth;
    if (down.pointerType !== "mouse" || down.button || onScrollBar || closest(down.target, ".node, .edge")) return;
    const { scrollLeft, scrollTop } = this.#frame;
    const panning = new AbortController();
    /** @param {PointerEvent} move */
    const follow = (move) => {
      const [left, top] = [scrollLeft + down.clientX - move.clientX, scrollTop + down.clientY - move.clientY];
      this.#frame.scrollTo({ left, top, behavior: "instant" });
    };
    addEventListener("pointermove", follow, { signal: panning.signal });
    addEventListener("pointerup", () => panning.abort(), { signal: panning.signal });
  }
}
