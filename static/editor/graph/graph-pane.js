/** The graph, where the server's layout puts it. Nodes are kept between drawings, so they glide. */

import { badgeDrawer } from "../badges.js";
import { byId, KeyedChildren, make, makeSvg, setAttribute, setText } from "../dom.js";
import { edgeClasses, segmentClasses } from "../state/css-classes.js";
import { Viewport } from "./viewport.js";

/** @import {Annotation} from "../state/annotation.js" */
/** @import {Pair} from "../types.js" */
/** @import {Workspace} from "../state/workspace.js" */

const OPENING_TOKENS = 24;
const FADE_MS = 200;
const ARROW_LENGTH = 7;

export class GraphPane {
  #viewport = new Viewport(() => this.#place(this.#workspace.annotation));
  /** The layout, stretched to the pane's width. */
  #layout;
  #nodeList = new KeyedChildren(byId("nodes"));
  #edgeList = new KeyedChildren(byId("edges"));
  /** @type {HTMLElement[]} */
  #nodes = [];
  /** @type {SVGElement[]} */
  #edges = [];
  /** @type {Annotation | null} */
  #drawn = null;
  #workspace;

  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.#workspace = workspace;
    this.#layout = workspace.annotation.state.layout;
    workspace.onChange(() => this.#draw());
    // Keys and edits jump: the frames of a smooth scroll would hold up the next one.
    workspace.onReveal((offset) => this.bringIntoView(offset, "instant"));
    // Edges fade in as the nodes land. Bending each along with them would repaint the whole graph every frame.
    const edges = byId("edges");
    byId("nodes").addEventListener("transitionrun", () => {
      if (!edges.getAnimations().length)
        edges.animate({ opacity: [0.15, 1] }, { duration: FADE_MS, easing: "ease-in" });
    });
  }

  /**
   * @param {number} offset
   * @param {ScrollBehavior} behavior
   */
  bringIntoView(offset, behavior = "auto") {
    this.#viewport.bringIntoView(this.#layout.nodes[this.#workspace.annotation.segmentAt(offset)], behavior);
  }

  #draw() {
    const { annotation } = this.#workspace;
    if (annotation !== this.#drawn) this.#place(annotation);
    this.#drawn = annotation;
    const [ofSegment, ofEdge] = [segmentClasses(this.#workspace), edgeClasses(this.#workspace)];
    this.#nodes.forEach((node, index) => setAttribute(node, "class", `node ${ofSegment(index)}`));
    const drawBadges = badgeDrawer(this.#workspace);
    this.#nodes.forEach((node, index) => drawBadges(node.children[2], index));
    this.#edges.forEach((edge, index) => setAttribute(edge, "class", `edge ${ofEdge(annotation.state.edges[index])}`));
  }

  /** @param {Annotation} annotation */
  #place(annotation) {
    const { nodes, edges, node_width: width, node_height: height } = annotation.state.layout;
    const reach = edges.flat().reduce((most, [x]) => Math.max(most, Math.abs(x)), 0);
    const across = nodes.reduce((most, [x]) => Math.max(most, Math.abs(x) + width / 2), reach);
    const down = nodes.reduce((most, [, y]) => Math.max(most, y), 0) + height;
    const stretch = this.#viewport.makeRoom(2 * across, down);
    /** @type {(point: Pair) => Pair} */
    const stretched = ([x, y]) => [Math.round(x * stretch), y];
    this.#layout = {
      nodes: nodes.map(stretched),
      edges: edges.map((points) => points.map(stretched)),
      node_width: 2 * Math.round((width * stretch) / 2),
      node_height: height,
    };
    this.#placeNodes(annotation);
    this.#placeEdges(annotation);
  }

  /** @param {Annotation} annotation */
  #placeNodes(annotation) {
    const { nodes, node_width: width, node_height: height } = this.#layout;
    this.#nodes = this.#nodeList.update(annotation.starts.map(String), (index) => {
      const parts = [
        make("span", { class: "number" }),
        make("span", { class: "first-words", dir: "auto" }),
        make("span", { class: "badges" }),
      ];
      return make("div", { "data-start": annotation.starts[index] }, ...parts);
    });
    this.#nodes.forEach((node, index) => {
      const [x, y] = nodes[index];
      const transform = `translate(${x - width / 2}px, ${y - height / 2}px)`;
      Object.assign(node.style, { transform, width: `${width}px`, height: `${height}px` });
      setText(node.children[0], String(index + 1));
      setText(node.children[1], annotation.words(index, OPENING_TOKENS));
    });
  }

  /** @param {Annotation} annotation */
  #placeEdges(annotation) {
    const { edges } = annotation.state;
    const keys = edges.map((edge) => annotation.edgeKey(edge));
    this.#edges = this.#edgeList.update(keys, (index) => {
      const [earlier, later] = edges[index].map((segment) => annotation.starts[segment]);
      const cross = makeSvg("path", { d: "M-3-3 3 3M3-3-3 3" });
      return makeSvg(
        "g",
        { "data-earlier": earlier, "data-later": later },
        ...["reach", "line", "arrow"].map((name) => makeSvg("path", { class: name })),
        makeSvg("g", { class: "delete" }, makeSvg("circle", { r: 8 }), cross),
      );
    });
    this.#edges.forEach((edge, index) => {
      const points = this.#layout.edges[index];
      const [reach, line, arrow, remove] = edge.children;
      const curve = `M${points[0]}C${points.slice(1).join(" ")}`;
      setAttribute(reach, "d", curve);
      setAttribute(line, "d", curve);
      setAttribute(arrow, "d", arrowhead(points));
      setAttribute(remove, "transform", `translate(${besideMiddle(points)})`);
    });
  }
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

/**
 * A point on the cubic Bézier curve that the first four points make.
 * @param {Pair[]} points
 * @param {number} t
 */
function along([a, b, c, d], t) {
  const u = 1 - t;
  return [0, 1].map((axis) => u ** 3 * a[axis] + 3 * u * u * t * b[axis] + 3 * u * t * t * c[axis] + t ** 3 * d[axis]);
}
