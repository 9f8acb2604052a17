/** The broken axis beside a list of rows in time order. The server gives places as shares; the rows give the pixels. */

import { makeSvg } from "../dom.js";

/**
 * @typedef {object} Chart
 * @property {{segment: number, when: string, timed: boolean, central: boolean}[]} rows
 * @property {{marks: [number, number][], ticks: [number, string][]}[]} sections
 * @property {[number, number, number | null, number | null][]} spans
 */

// From the holder's left edge, in step with axis.css; and from a row's top to the middle of its first line.
const [AXIS, ROWS, FIRST_LINE] = [68, 108, 11];
const TICK_ROOM = 14;

export class Axis {
  /** @type {Chart | null} */
  #chart = null;
  #picture;
  #list;

  /** @param {HTMLElement} holder It has an `svg`, and an `ol` with an item for each row. */
  constructor(holder) {
    this.#picture = /** @type {SVGElement} */ (holder.querySelector("svg"));
    this.#list = /** @type {HTMLElement} */ (holder.querySelector("ol"));
    new ResizeObserver(() => this.#draw()).observe(this.#list);
  }

  /** @param {Chart | null} chart */
  show(chart) {
    this.#chart = chart;
    for (const { marks } of chart?.sections.slice(1) ?? []) this.#list.children[marks[0][0]].classList.add("resumes");
    this.#draw();
  }

  #draw() {
    const chart = this.#chart;
    this.#picture.replaceChildren();
    if (!chart?.sections.length) return;
    const items = /** @type {HTMLElement[]} */ ([...this.#list.children]);
    const extents = items.map(({ offsetTop, offsetHeight }) => [offsetTop, offsetTop + offsetHeight]);
    const [top, bottom] = [extents[0][0], extents[extents.length - 1][1]];
    const level = (/** @type {number} */ row) => extents[row][0] + FIRST_LINE;
    /** Where each timed row is on the axis. @type {Map<number, number>} */
    const places = new Map();

    const sections = chart.sections.flatMap(({ marks, ticks }, index) => {
      const [from, to] = [level(marks[0][0]), level(marks[marks.length - 1][0])];
      const at = (/** @type {number} */ share) => from + share * (to - from);
      for (const [row, share] of marks) places.set(row, at(share));
      const placed = ticks.map(([share, label]) => ({ y: at(share), label }));
      return [path("section", `M${AXIS} ${from}V${to}`), ...drawTicks(placed), ...(index ? drawBreak(from) : [])];
    });
    const spans = chart.spans.map(([first, last, earliest, latest]) => {
      const [upper, lower] = [extents[first][0], extents[last][1]];
      const [from, to] = [places.get(earliest ?? -1) ?? upper, places.get(latest ?? -1) ?? lower];
      return path("span", `M${AXIS} ${from}L${ROWS} ${upper}V${lower}L${AXIS} ${to}Z`);
    });
    const centralLast = [...places].sort(([a], [b]) => Number(chart.rows[a].central) - Number(chart.rows[b].central));
    const marks = centralLast.flatMap(([row, y]) => [
      path("leader", `M${AXIS} ${y}L${ROWS - 8} ${level(row)}h12`),
      chart.rows[row].central
        ? path("central", `M${AXIS - 7} ${y}l7 -7l7 7l-7 7Z`)
        : makeSvg("circle", { cx: AXIS, cy: y, r: 3.5 }),
    ]);
    this.#picture.append(...spans, path("spine", `M${AXIS} ${top}V${bottom}`), ...sections, ...marks);
  }
}

/**
 * @param {string} name
 * @param {string} d
 */
function path(name, d) {
  return makeSvg("path", { class: name, d });
}

/** @param {{y: number, label: string}[]} ticks */
function drawTicks(ticks) {
  let labelled = -Infinity;
  return ticks.flatMap(({ y, label }) => {
    const tick = path("tick", `M${AXIS - 7} ${y}h7`);
    if (y - labelled < TICK_ROOM) return [tick];
    labelled = y;
    return [tick, makeSvg("text", { x: AXIS - 11, y }, document.createTextNode(label))];
  });
}

/** @param {number} resumes where the next section begins */
function drawBreak(resumes) {
  const corner = `M${AXIS - 7} ${resumes - 20}`;
  return [path("gap", `${corner}l14 -5v5l-14 5Z`), path("break", `${corner}l14 -5m0 5l-14 5`)];
}
