/** The graph. Nodes are kept between drawings, so they glide. */

import { badgeDrawer } from "../badges.js";
import { byId, closest, KeyedChildren, make, setAttribute, setText } from "../dom.js";
import { edgesAlong } from "../state/annotation.js";
import { edgeClasses, segmentClasses } from "../state/css-classes.js";
import { formatNumbers, pluralize } from "../wording.js";
import { arrange, rowSizes, spacingFor, widthOf } from "./arrangement.js";
import { makeEdge, shapeEdge } from "./edge-shapes.js";
import { Folding } from "./folding.js";
import { Viewport } from "./viewport.js";

/** @import {Annotation} from "../state/annotation.js" */
/** @import {PlacedEdge, PlacedNode, Spacing} from "./arrangement.js" */
/** @import {Workspace} from "../state/workspace.js" */

const OPENING_TOKENS = 24;
const FADE_MS = 200;
// Selecting a segment in the middle of a fold adds two rows.
const SPARE_ROWS = 2;

export class GraphPane {
  #viewport = new Viewport(() => this.#redraw());
  #nodeList = new KeyedChildren(byId("nodes"));
  #edgeList = new KeyedChildren(byId("edges"));
  /** @type {(PlacedNode & {element: HTMLElement})[]} */
  #nodes = [];
  /** @type {(PlacedEdge & {element: SVGElement})[]} */
  #edges = [];
  /** @type {{annotation: Annotation, stacks: string} | null} */
  #drawn = null;
  #anyOpen = false;
  #folding;
  #workspace;

  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.#workspace = workspace;
    this.#folding = new Folding(workspace);
    workspace.onChange(() => this.#draw());
    // Keys and edits jump: the frames of a smooth scroll would hold up the next one.
    workspace.onReveal((offset) => this.bringIntoView(offset, "instant"));
    // Edges fade in as the nodes land. Bending each along with them would repaint the whole graph every frame.
    const edges = byId("edges");
    byId("nodes").addEventListener("transitionrun", () => {
      if (!edges.getAnimations().length)
        edges.animate({ opacity: [0.15, 1] }, { duration: FADE_MS, easing: "ease-in" });
    });
    byId("fold").addEventListener("click", () => {
      this.#folding.setAll(!this.#anyOpen);
      this.#viewport.reset();
      this.#redraw();
      workspace.set({ reveal: workspace.cursor });
    });
    byId("fit").addEventListener("click", () => {
      if (this.#viewport.toggleFit()) this.#folding.setAll(null);
      this.#redraw();
    });
  }

  /**
   * @param {number} offset
   * @param {ScrollBehavior} behavior
   */
  bringIntoView(offset, behavior = "auto") {
    const index = this.#workspace.annotation.segmentAt(offset);
    const node = this.#nodes.find(({ segments }) => segments.includes(index));
    if (node) this.#viewport.bringIntoView(node.centre, behavior);
  }

  /**
   * The segments of the fold that an element belongs to; none if it is in no fold.
   * @param {EventTarget | null} target
   */
  foldAt(target) {
    const fold = closest(target, "[data-fold]");
    return (fold && this.#nodes.find(({ element }) => element === fold)?.segments) ?? [];
  }

  /** @param {number[]} segments */
  unfold(segments) {
    this.#folding.open(segments);
    this.#workspace.set({});
  }

  #redraw() {
    this.#drawn = null;
    this.#workspace.set({});
  }

  #draw() {
    const { annotation } = this.#workspace;
    const { layout } = annotation.state;
    const [ofSegment, ofEdge] = [segmentClasses(this.#workspace), edgeClasses(this.#workspace)];
    const classes = annotation.starts.map((_, index) => ofSegment(index));

    const rowsOf = (/** @type {number[]} */ stacks) => rowSizes(layout, stacks).reduce((sum, size) => sum + size, 0);
    const open = spacingFor(layout, rowsOf(layout.runs.map(({ length }) => length)), this.#viewport.room);
    const unfolded = this.#folding.isUnfolded(open.fits);
    const isOver = annotation === this.#drawn?.annotation && byId("graph").matches(":hover");
    const pointer = document.body.matches(".dragging") ? "dragging" : isOver ? "over" : "away";
    const stacks = unfolded
      ? layout.runs.map((run) => run.map((index) => [index]))
      : this.#folding.nodesOf(classes, pointer);
    const shape = String(stacks.flat().map(([first]) => first));
    if (annotation !== this.#drawn?.annotation || shape !== this.#drawn.stacks) {
      // Spacing and scale go by the graph at rest, so that a selection changes neither.
      const atRest = rowsOf(layout.runs.map(({ length }) => (unfolded ? length : 1)));
      const spacing = unfolded ? open : spacingFor(layout, atRest + SPARE_ROWS, this.#viewport.room);
      const heights = [atRest, rowsOf(stacks.map(({ length }) => length))].map(
        (rows) => (rows - 1) * spacing.rowHeight + spacing.nodeHeight,
      );
      this.#place(stacks, spacing, this.#viewport.makeRoom(widthOf(layout), heights[0], heights[1]));
    }
    this.#drawn = { annotation, stacks: shape };
    this.#anyOpen = unfolded || this.#folding.anyOpened;
    setText(byId("fold"), this.#anyOpen ? "Fold" : "Unfold");

    const drawBadges = badgeDrawer(this.#workspace);
    for (const { element, segments } of this.#nodes) {
      const names = segments.map((index) => classes[index]);
      if (segments.length > 1) names.push("fold");
      if (edgesAlong(segments).some((edge) => ofEdge(edge).includes("doubtful"))) names.push("doubtful");
      setAttribute(element, "class", ["node", ...new Set(names)].join(" "));
      drawBadges(element.children[2], segments[0]);
    }
    for (const { element, edge } of this.#edges) setAttribute(element, "class", `edge ${ofEdge(edge)}`);
  }

  /**
   * @param {number[][][]} stacks
   * @param {Spacing} spacing
   * @param {number} stretch
   */
  #place(stacks, spacing, stretch) {
    const { annotation } = this.#workspace;
    const { layout } = annotation.state;
    const { nodes, edges } = arrange(layout, stacks, spacing, stretch);
    const height = spacing.nodeHeight;
    byId("nodes").classList.toggle("one-line", height < layout.node_height);

    const starts = nodes.map(({ segments }) => annotation.starts[segments[0]]);
    const nodeElements = this.#nodeList.update(starts.map(String), (place) => makeNode(starts[place]));
    this.#nodes = nodes.map((node, place) => ({ ...node, element: nodeElements[place] }));
    for (const { element, segments, centre, left, right } of this.#nodes) {
      const transform = `translate(${left}px, ${centre[1] - height / 2}px)`;
      Object.assign(element.style, { transform, width: `${right - left}px`, height: `${height}px` });
      element.style.setProperty("--axis", `${centre[0] - left}px`);
      const [first, last, isFold] = [segments[0], segments[segments.length - 1], segments.length > 1];
      element.toggleAttribute("data-fold", isFold);
      const title = `${pluralize(segments.length, "segment")} in reading order: ${formatNumbers(segments)}. Click to open.`;
      setAttribute(element, "title", isFold ? title : "");
      // A run may pass over segments that belong elsewhere, and then its numbers are not a range.
      const through = last - first === segments.length - 1 ? "–" : "…";
      setText(element.children[0], isFold ? `${first + 1}${through}${last + 1}` : String(first + 1));
      setText(element.children[1], annotation.words(first, OPENING_TOKENS));
    }

    const keys = edges.map(({ edge }) => annotation.edgeKey(edge));
    const ends = (/** @type {number} */ place) => edges[place].edge.map((index) => annotation.starts[index]);
    const edgeElements = this.#edgeList.update(keys, (place) => makeEdge(ends(place)));
    this.#edges = edges.map((edge, place) => ({ ...edge, element: edgeElements[place] }));
    for (const edge of this.#edges) shapeEdge(edge.element, edge);
  }
}

/** @param {number} start */
function makeNode(start) {
  const parts = ["number", "first-words document-words", "badges"].map((name) => make("span", { class: name }));
  return make("div", { "data-start": start }, ...parts);
}
