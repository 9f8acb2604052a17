/** A question's places in the graph. Each is a label where the segments would stand, tied to its neighbours there. */

import { byId, makeSvg } from "../dom.js";
import { MARGIN } from "../graph/viewport.js";

/** @import {Choice, Pair} from "../types.js" */

/** @typedef {{x: number, y: number, width: number, height: number}} Box A node, by its centre. */

const [WIDTH, HEIGHT] = [54, 18];

export class OfferedPlaces {
  /** @type {Choice[]} */
  #choices = [];
  /** @type {number[]} */
  #segments = [];
  // Nodes also move when the pane is resized or a fold opens.
  #observer = new MutationObserver(() => this.#draw());

  /**
   * @param {Choice[]} choices
   * @param {number[]} segments Those in question, as start offsets.
   */
  show(choices, segments) {
    if (choices.length === this.#choices.length && choices.every((choice, at) => choice === this.#choices[at])) return;
    [this.#choices, this.#segments] = [choices, segments];
    this.#observer.disconnect();
    if (choices.length)
      this.#observer.observe(byId("nodes"), { subtree: true, childList: true, attributeFilter: ["style"] });
    this.#draw();
    // Once the panes are drawn, show as many as fit. The first goes last, and so is sure to be seen.
    requestAnimationFrame(() => {
      for (const box of [...byId("offered-places").querySelectorAll("rect")].reverse())
        box.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    });
  }

  #draw() {
    /** @type {Pair[]} */
    const taken = [];
    const places = this.#choices.flatMap(({ key, current, edges }) => {
      const [above, below] = [0, 1].map((end) =>
        current ? [] : edges.flatMap((edge) => (this.#segments.includes(edge[end]) ? [] : boxOf(edge[end]))),
      );
      const spot = current ? boxOf(this.#segments[0]).map(onCorner)[0] : between(above, below);
      if (!spot) return [];
      spot[0] = Math.min(spot[0], rightEdge() - WIDTH / 2);
      spot[1] = Math.max(spot[1], HEIGHT / 2 - MARGIN + 1);
      while (taken.some(([x, y]) => Math.abs(x - spot[0]) < WIDTH && Math.abs(y - spot[1]) < HEIGHT))
        spot[0] -= WIDTH + 4;
      taken.push(spot);
      const ties = [...above.map((box) => tie(box, 1, spot)), ...below.map((box) => tie(box, -1, spot))];
      return makeSvg("g", { class: current ? "current" : "" }, ...ties, ...label(`Place ${key}`, spot));
    });
    byId("offered-places").replaceChildren(...places);
  }
}

/**
 * Where a node will be; the node itself may still be gliding there.
 * @param {number} start
 * @returns {Box[]} None, if the graph does not show it.
 */
function boxOf(start) {
  const node = byId("nodes").querySelector(`[data-start="${start}"]`);
  if (!(node instanceof HTMLElement)) return [];
  const { e: left, f: top } = new DOMMatrix(node.style.transform);
  const [width, height] = [node.style.width, node.style.height].map(parseFloat);
  return [{ x: left + width / 2, y: top + height / 2, width, height }];
}

/** Where the pane ends, in the graph's coordinates. The layer is one unit wide, so its width on screen is the scale. */
function rightEdge() {
  const [pane, { left, width: scale }] = [byId("graph"), byId("offered-places").getBoundingClientRect()];
  return scale ? (pane.getBoundingClientRect().left + pane.scrollWidth - pane.scrollLeft - left) / scale : Infinity;
}

/**
 * @param {Box} box
 * @returns {Pair}
 */
function onCorner({ x, y, width, height }) {
  return [x - width / 2 + WIDTH / 2, y - height / 2 - HEIGHT / 2];
}

/**
 * Below the lowest node that would precede, and above the highest that would follow, and to the right of them.
 * @param {Box[]} above
 * @param {Box[]} below
 * @returns {Pair | undefined}
 */
function between(above, below) {
  const [lowest, highest] = [above.toSorted((a, b) => b.y - a.y).at(0), below.toSorted((a, b) => a.y - b.y).at(0)];
  const beside = lowest ?? highest;
  if (!beside) return undefined;
  const step = ((lowest ? 1 : -1) * (beside.height + HEIGHT)) / 2;
  return [beside.x + beside.width / 2 + WIDTH / 2, lowest && highest ? (lowest.y + highest.y) / 2 : beside.y + step];
}

/**
 * @param {Box} box
 * @param {number} side 1 for its lower side, -1 for its upper.
 * @param {Pair} spot
 */
function tie({ x, y, width, height }, side, spot) {
  const across = Math.min(Math.max(spot[0] - WIDTH, x - width / 2), x + width / 2);
  return makeSvg("path", { d: `M${across},${y + (side * height) / 2}L${spot}` });
}

/**
 * @param {string} text
 * @param {Pair} centre
 */
function label(text, [x, y]) {
  return [
    makeSvg("rect", { x: x - WIDTH / 2, y: y - HEIGHT / 2, width: WIDTH, height: HEIGHT, rx: HEIGHT / 2 }),
    makeSvg("text", { x, y }, document.createTextNode(text)),
  ];
}
