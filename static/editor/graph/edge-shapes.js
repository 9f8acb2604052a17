/** An edge's SVG: a wide line to point at, the line itself, its arrowhead, and the control that deletes it. */

import { makeSvg, setAttribute } from "../dom.js";
import { along } from "./arrangement.js";

/** @import {PlacedEdge} from "./arrangement.js" */
/** @import {Pair} from "../types.js" */

const ARROW_LENGTH = 7;

/** @param {number[]} ends The start offsets of its segments. */
export function makeEdge([earlier, later]) {
  const cross = makeSvg("path", { d: "M-3-3 3 3M3-3-3 3" });
  return makeSvg(
    "g",
    { "data-earlier": earlier, "data-later": later },
    ...["reach", "line", "arrow"].map((name) => makeSvg("path", { class: name })),
    makeSvg("g", { class: "delete" }, makeSvg("circle", { r: 8 }), cross),
  );
}

/**
 * @param {Element} element
 * @param {PlacedEdge} placed
 */
export function shapeEdge(element, { from, points }) {
  const [reach, line, arrow, remove] = element.children;
  const curve = `M${from}L${points[0]}C${points.slice(1).join(" ")}`;
  setAttribute(reach, "d", curve);
  setAttribute(line, "d", curve);
  setAttribute(arrow, "d", arrowhead(points));
  setAttribute(remove, "transform", `translate(${besideMiddle(points)})`);
}

/** @param {Pair[]} points */
function arrowhead(points) {
  const [x, y] = points[points.length - 1];
  const [fromX, fromY] = along(points.slice(-4), 0.85);
  const angle = Math.atan2(y - fromY, x - fromX);
  const barbs = [angle - 0.5, angle + 0.5].map((barb) =>
    [x - ARROW_LENGTH * Math.cos(barb), y - ARROW_LENGTH * Math.sin(barb)].map((value) => value.toFixed(1)),
  );
  return `M${x},${y}L${barbs.join("L")}Z`;
}

/**
 * Where the delete control goes: off the line, so that a click meant to select the edge does not remove it.
 * @param {Pair[]} points
 */
function besideMiddle(points) {
  const curves = (points.length - 1) / 3;
  const middle = points.slice(3 * Math.floor(curves / 2));
  const at = curves % 2 ? 0.5 : 0;
  const [[x, y], [nextX, nextY]] = [along(middle, at), along(middle, at + 0.05)];
  const angle = Math.atan2(nextY - y, nextX - x);
  return [x + 15 * Math.sin(angle), y - 15 * Math.cos(angle)].map(Math.round);
}
