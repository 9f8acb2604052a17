import assert from "node:assert/strict";
import { test } from "node:test";

import { arrange } from "../../../static/editor/graph/arrangement.js";
import { Annotation } from "../../../static/editor/state/annotation.js";
import { pluralize } from "../../../static/editor/wording.js";
import { ModelSite } from "./model-site.js";

test("a word takes along the marks that open before it, and none that close", () => {
  const opening = (...tokens) =>
    tokens.slice(new Annotation({ tokens }, new ModelSite().state()).openingOf(tokens.length - 1)).join("");
  assert.equal(opening("fell ", "[", "(", '"', "twice"), '[("twice');
  assert.equal(opening("dit ", "« ", "non"), "« non");
  assert.equal(opening("sagte ", "„", "nein"), "„nein");
  assert.equal(opening("sagte ", "»", "nein"), "»nein");
  assert.equal(opening("dijo ", "¿", "qué"), "¿qué");
  assert.equal(opening("说", "“", "痛"), "“痛");
  assert.equal(opening("»", "nein", "« ", "und"), "und");
  assert.equal(opening("no", '" ', "and"), "and");
  assert.equal(opening("5", "'", "UTR"), "UTR");
});

test("a run that comes apart pushes the rows below it down, and its neighbour's edge passes it", () => {
  // Runs 0 and 1 stand side by side above run 2.
  const layout = {
    ...{ node_width: 100, node_height: 36, row_height: 57, runs: [[0, 1], [2], [3]] },
    nodes: [[-60, 18], [60, 18], [0, 75]],
    links: [[0, 2], [1, 2]],
    edges: [-60, 60].map((x) => [[x, 36], [x, 46], [0, 46], [0, 57]]),
  };
  const { nodes, edges } = arrange(layout, [[[0], [1]], [[2]], [[3]]], { rowHeight: 40, nodeHeight: 20 }, 1);
  assert.deepEqual(nodes.map(({ centre }) => centre), [[-60, 10], [-60, 50], [60, 10], [0, 90]]);
  assert.deepEqual(nodes.map(({ left, right }) => [left, right]), [[-110, -7], [-110, -7], [7, 110], [-110, 110]]);
  const courses = edges.map(({ edge, from, points }) => [edge, from[1], points[0][1], points.at(-1)[1]]);
  assert.deepEqual(courses, [[[1, 3], 60, 60, 80], [[2, 3], 20, 60, 80], [[0, 1], 20, 20, 40]]);
});

test("counts are written as in English", () => {
  assert.equal(pluralize(1, "segment"), "1 segment");
  for (const count of [0, 2, 999, 1000, 25000, 1234567]) {
    assert.equal(pluralize(count, "segment"), `${count.toLocaleString("en")} segments`);
  }
});
