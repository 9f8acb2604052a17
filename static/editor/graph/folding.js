/**
 * Which segments share a node. A run that simply follows the text is folded into one, and comes apart around whatever
 * is being worked on, so that the graph's whole shape stays in view.
 */

/** @import {Workspace} from "../state/workspace.js" */

/** The classes of a segment that must be told from its neighbours. */
const SINGLED_OUT = /\b(selected|target|asked|changed|cycle|lost|waiting|contradicted)\b/g;
// A few such segments in a row each get a node. More are one fold, which can be dragged as a whole.
const MOST_SHOWN_SINGLY = 4;

export class Folding {
  /** Whether all runs are open. Until someone says, they are if there is room. @type {boolean | null} */
  #chosen = null;
  /** The start offsets of the segments whose fold was opened. @type {Set<number>} */
  #opened = new Set();
  /** The start offsets of the segments that began a node at the last drawing. @type {Set<number>} */
  #firsts = new Set();
  #workspace;

  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.#workspace = workspace;
  }

  /** @param {boolean} roomForAll */
  isUnfolded(roomForAll) {
    return this.#chosen ?? roomForAll;
  }

  get anyOpened() {
    return this.#opened.size > 0;
  }

  /** @param {boolean | null} unfolded */
  setAll(unfolded) {
    this.#chosen = unfolded;
    this.#opened.clear();
    this.#firsts.clear();
  }

  /** @param {number[]} segments */
  open(segments) {
    for (const index of segments) this.#opened.add(this.#workspace.annotation.starts[index]);
  }

  /**
   * Each run as the segments of its nodes, from the top.
   * @param {string[]} classes Each segment's.
   * @param {"away" | "over" | "dragging"} pointer Nothing folds up under it, and in a drag only what is opened moves.
   * @returns {number[][][]}
   */
  nodesOf(classes, pointer) {
    const { annotation, question } = this.#workspace;
    const { starts } = annotation;
    const offered = new Set(question?.choices.flatMap(({ edges }) => edges.flat()));
    const alone = (/** @type {number} */ index) => this.#opened.has(starts[index]) || offered.has(starts[index]);
    const marks = classes.map((names) => (pointer === "dragging" ? "" : String(names.match(SINGLED_OUT) ?? "")));
    const nodes = annotation.state.layout.runs.map((run) => {
      /** @type {number[][]} */
      const groups = [];
      run.forEach((index, place) => {
        const above = run[place - 1];
        const apart = !place || alone(index) || alone(above) || marks[index] !== marks[above];
        if (apart || (pointer !== "away" && this.#firsts.has(starts[index]))) groups.push([]);
        groups[groups.length - 1].push(index);
      });
      return groups.flatMap((group) =>
        marks[group[0]] && group.length <= MOST_SHOWN_SINGLY ? group.map((index) => [index]) : [group],
      );
    });
    this.#firsts = new Set(nodes.flat().map(([first]) => starts[first]));
    return nodes;
  }
}
