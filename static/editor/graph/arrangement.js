/**
 * Where nodes and edges go. The server lays out one node for each run; this fits its rows to the pane, and makes a row
 * taller where a run has come apart into a stack of nodes.
 */

/** @import {Layout, Pair} from "../types.js" */

/** @typedef {{rowHeight: number, nodeHeight: number}} Spacing */
/** @typedef {{segments: number[], centre: Pair, left: number, right: number}} PlacedNode */
/** @typedef {{edge: Pair, from: Pair, points: Pair[]}} PlacedEdge A straight line `from` the node leads to its spline. */

const [TIGHTEST_ROW, TIGHTEST_TWO_LINE_ROW, ONE_LINE_NODE] = [34, 50, 22];
const [CLEARANCE, MOST_GROWTH] = [7, 130];
const CURVE_SAMPLES = [0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1];

/**
 * How many nodes high each of the layout's rows is.
 * @param {Layout} layout
 * @param {number[]} stacks The number of nodes of each run.
 */
export function rowSizes(layout, stacks) {
  /** @type {number[]} */
  const sizes = [];
  layout.nodes.forEach(([, y], run) => {
    const row = Math.floor(y / layout.row_height);
    sizes[row] = Math.max(sizes[row] ?? 1, stacks[run]);
  });
  return Array.from(sizes, (size) => size ?? 1);
}

/**
 * The most open spacing that puts so many rows in this much room; rows that cannot fit are tight.
 * @param {Layout} layout
 * @param {number} rows
 * @param {number} room
 * @returns {Spacing & {fits: boolean}}
 */
export function spacingFor(layout, rows, room) {
  const rowHeight = Math.min(Math.max(Math.floor(room / rows), TIGHTEST_ROW), layout.row_height);
  const nodeHeight = rowHeight < TIGHTEST_TWO_LINE_ROW ? ONE_LINE_NODE : layout.node_height;
  return { rowHeight, nodeHeight, fits: rows * rowHeight <= room };
}

/** @param {Layout} layout */
export function widthOf({ nodes, edges, node_width: width }) {
  const reach = edges.flat().reduce((most, [x]) => Math.max(most, Math.abs(x)), 0);
  return 2 * nodes.reduce((most, [x]) => Math.max(most, Math.abs(x) + width / 2), reach);
}

/**
 * @param {Layout} layout
 * @param {number[][][]} stacks Each run as the segments of its nodes.
 * @param {Spacing} spacing
 * @param {number} stretch Sideways.
 * @returns {{nodes: PlacedNode[], edges: PlacedEdge[]}}
 */
export function arrange(layout, stacks, { rowHeight, nodeHeight }, stretch) {
  const counts = stacks.map(({ length }) => length);
  const sizes = rowSizes(layout, counts);
  const tops = [0];
  for (const size of sizes) tops.push(tops[tops.length - 1] + size * rowHeight);
  const gap = rowHeight - nodeHeight;
  const rowAt = (/** @type {number} */ y) => Math.min(Math.max(Math.floor(y / layout.row_height), 0), sizes.length - 1);

  /**
   * A point of the layout, in the pane. One beside a node of the layout keeps to the top of its row, or the bottom.
   * @param {Pair} point
   * @param {"top" | "bottom"} [end]
   * @returns {Pair}
   */
  const placed = ([x, y], end) => {
    const row = rowAt(y);
    const [below, added] = [y - row * layout.row_height, (sizes[row] - 1) * rowHeight];
    const [inNode, inGap] = [Math.min(below / layout.node_height, 1), Math.max(below - layout.node_height, 0)];
    const share = inGap ? 1 : { top: 0, bottom: 1, between: inNode }[end ?? "between"];
    const down = inNode * nodeHeight + share * added + (inGap * gap) / (layout.row_height - layout.node_height);
    return [Math.round(x * stretch), Math.round(tops[row] + down)];
  };

  const spans = spansOf(layout, stretch);
  const stacked = stacks.map((stack, run) => {
    const [x, y] = layout.nodes[run];
    const top = tops[rowAt(y)] + nodeHeight / 2;
    return stack.map((segments, place) => ({
      segments,
      ...spans[run],
      centre: /** @type {Pair} */ ([Math.round(x * stretch), top + place * rowHeight]),
    }));
  });
  const within = stacked.flatMap((stack) =>
    stack.slice(1).map(({ segments, centre: [x, y] }, place) => {
      const points = [3, 2, 1, 0].map((thirds) => /** @type {Pair} */ ([x, y - nodeHeight / 2 - (thirds * gap) / 3]));
      return { edge: /** @type {Pair} */ ([stack[place].segments.at(-1), segments[0]]), from: points[0], points };
    }),
  );
  const between = layout.links.map(([earlier, later], link) => {
    const [first, last] = [earlier, later].map((run) => rowAt(layout.nodes[run][1]));
    const points = layout.edges[link].map((point) => {
      const row = rowAt(point[1]);
      return placed(point, row === first ? "bottom" : row === last ? "top" : undefined);
    });
    const from = /** @type {Pair} */ ([points[0][0], points[0][1] - (sizes[first] - counts[earlier]) * rowHeight]);
    return { edge: /** @type {Pair} */ ([layout.runs[earlier].at(-1), layout.runs[later][0]]), from, points };
  });
  return { nodes: stacked.flat().sort((a, b) => a.segments[0] - b.segments[0]), edges: [...between, ...within] };
}

/**
 * Each run's left and right side. A node grows into what its row has free, to hold more words.
 * @param {Layout} layout
 * @param {number} stretch
 */
function spansOf(layout, stretch) {
  const { nodes, edges, row_height: rowHeight, node_height: nodeHeight } = layout;
  const [half, side] = [(layout.node_width * stretch) / 2, (widthOf(layout) * stretch) / 2];
  const rowAt = (/** @type {number} */ y) => Math.floor(y / rowHeight);
  /** @type {{nodes: number[], edges: number[]}[]} */
  const rows = [];
  for (const [x, y] of nodes) (rows[rowAt(y)] ??= { nodes: [], edges: [] }).nodes.push(x * stretch);
  for (const points of edges.filter((all) => all[all.length - 1][1] - all[0][1] > rowHeight)) {
    for (let first = 0; first + 3 < points.length; first += 3) {
      const samples = CURVE_SAMPLES.map((t) => along(points.slice(first, first + 4), t));
      // Between two samples, the curve may be anywhere from the one to the other.
      samples.slice(1).forEach(([x, y], place) => {
        const [fromX, fromY] = samples[place];
        const top = rowAt(fromY + rowHeight - nodeHeight + 2);
        for (let row = top; row <= rowAt(y - 2); row += 1) rows[row]?.edges.push(fromX * stretch, x * stretch);
      });
    }
  }
  return nodes.map(([unstretched, y]) => {
    const [x, row] = [unstretched * stretch, rows[rowAt(y)]];
    const walls = [...row.edges, ...row.nodes.filter((other) => other !== x).map((other) => (other + x) / 2)];
    const [left, right] = [-1, 1].map((way) => {
      const gaps = walls.map((wall) => (wall - x) * way).filter((gap) => gap > 0);
      const free = gaps.reduce((least, gap) => Math.min(least, gap - CLEARANCE), side - x * way);
      return Math.round(x + way * Math.min(Math.max(free, half), half + MOST_GROWTH));
    });
    return { left, right };
  });
}

/**
 * A point on the cubic Bézier curve that the first four points make.
 * @param {Pair[]} points
 * @param {number} t
 */
export function along([a, b, c, d], t) {
  const u = 1 - t;
  return [0, 1].map((axis) => u ** 3 * a[axis] + 3 * u * u * t * b[axis] + 3 * u * t * t * c[axis] + t ** 3 * d[axis]);
}
