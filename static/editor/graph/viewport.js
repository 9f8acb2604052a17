/** Panning, zooming and fitting the graph. It pans by scrolling, so the wheel, scroll bars and touch work as ever. */

import { byId, closest } from "../dom.js";

const MARGIN = 16;
const ZOOM_STEP = 1.25;
const [SMALLEST, SMALLEST_READABLE, LARGEST] = [0.05, 0.85, 2.5];
const [NARROWEST, WIDEST] = [0.8, 1.9];

export class Viewport {
  #frame = byId("graph");
  #extent = byId("graph-extent");
  #world = byId("graph-world");
  #size = { width: 1, height: 1 };
  #scale = 1;
  /** Until someone zooms, the scale follows the graph's width. */
  #automatic = true;
  /** Read only when it changes, since reading it makes the browser lay out the whole page. */
  #frameWidth = this.#frame.clientWidth;

  /** @param {() => void} resized */
  constructor(resized) {
    new ResizeObserver(() => {
      if ([0, this.#frameWidth].includes(this.#frame.clientWidth)) return;
      this.#frameWidth = this.#frame.clientWidth;
      resized();
    }).observe(this.#frame);
    this.#frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.#frame.addEventListener("pointerdown", (event) => this.#pan(event));
    byId("zoom-in").addEventListener("click", () => this.#zoom(ZOOM_STEP));
    byId("zoom-out").addEventListener("click", () => this.#zoom(1 / ZOOM_STEP));
    byId("fit").addEventListener("click", () => this.#fit());
  }

  /**
   * Make room for a graph. Returns how much to stretch it sideways: wider nodes hold more words at the same size.
   * @param {number} width
   * @param {number} height
   */
  makeRoom(width, height) {
    const stretch = Math.min(Math.max((this.#frameWidth - 2 * MARGIN) / width, NARROWEST), WIDEST);
    this.#size = { width: width * stretch + 2 * MARGIN, height: height + 2 * MARGIN };
    this.#apply();
    return stretch;
  }

  /** Show the whole graph or, if it is shown already, return to reading size. */
  #fit() {
    const { clientWidth, clientHeight } = this.#frame;
    const whole = Math.min(clientWidth / this.#size.width, clientHeight / this.#size.height, 1);
    this.#automatic = !this.#automatic && Math.abs(Math.max(whole, SMALLEST) - this.#scale) < 0.02;
    this.#apply(whole);
  }

  /**
   * @param {number} factor
   * @param {{x: number, y: number}} still The point of the frame that stays put.
   */
  #zoom(factor, still = { x: this.#frame.clientWidth / 2, y: this.#frame.clientHeight / 2 }) {
    const { scrollLeft, scrollTop } = this.#frame;
    const [before, indent] = [this.#scale, this.#extent.offsetLeft];
    this.#automatic = false;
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
  #apply(scale = this.#scale) {
    const { width, height } = this.#size;
    const toWidth = Math.min(Math.max(this.#frameWidth / width, SMALLEST_READABLE), 1);
    this.#scale = this.#automatic ? toWidth : Math.min(Math.max(scale, SMALLEST), LARGEST);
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
