/** Reading one state of the annotation. The server has worked out offsets and order; this only looks them up. */

/** @import {Pair, State, Tokens} from "../types.js" */

const OPENING_MARK = /^(?:[\p{Ps}¿¡]\s*|\p{Pi})$/u;
// These open a quotation in one language or place, and close it in another. French sets a space inside its own.
const QUOTATION_MARK = /^(?:[\p{Pf}"']|[«‹]\s+)$/u;

/**
 * How many of the ascending `values` are at most `limit`.
 * @param {number[]} values
 * @param {number} limit
 */
function countUpTo(values, limit) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The edges along a path.
 * @param {number[]} path
 * @returns {Pair[]}
 */
export function edgesAlong(path) {
  return path.slice(1).map((later, step) => [path[step], later]);
}

export class Annotation {
  #pinnedPairs;
  #successors;

  /**
   * @param {Tokens} text
   * @param {State} state
   */
  constructor(text, state) {
    this.text = text;
    this.state = state;
    this.starts = state.segments.map((segment) => segment.start);
    this.size = this.starts.length;
    this.pinnedCuts = new Set(state.pins.cuts);
    this.pinnedSegments = new Set(state.pins.pairs.flatMap(([first, second]) => [first, second]));
    this.#pinnedPairs = new Set(state.pins.pairs.map(([first, second]) => `${first}-${second}`));
    this.#successors = this.starts.map(() => /** @type {number[]} */ ([]));
    for (const [earlier, later] of state.edges) this.#successors[earlier].push(later);
    const placed = new Set(state.steps.flat());
    /** The segments with no edge, unless there is only one segment. */
    this.isolated = this.size > 1 ? [...this.starts.keys()].filter((index) => !placed.has(index)) : [];
  }

  /** @param {number} offset */
  segmentAt(offset) {
    return Math.max(countUpTo(this.starts, offset) - 1, 0);
  }

  /** @param {number} offset */
  tokenAt(offset) {
    return Math.max(countUpTo(this.text.offsets, offset) - 1, 0);
  }

  /**
   * The token that a cut before this one goes before: a word takes its opening brackets and quotes along.
   * @param {number} token
   */
  openingOf(token) {
    const { tokens } = this.text;
    for (; token > 0; token -= 1) {
      const [mark, ahead] = [tokens[token - 1], tokens[token - 2] ?? " "];
      if (!OPENING_MARK.test(mark) && !(QUOTATION_MARK.test(mark) && /[\s\p{Ps}\p{Pi}]$/u.test(ahead))) break;
    }
    return token;
  }

  /** @param {number} offset */
  startsSegment(offset) {
    return this.starts[this.segmentAt(offset)] === offset;
  }

  /** False if another tab or a script has cut inside one of the tokens that this page holds. */
  get fitsTokens() {
    return this.starts.every((start) => this.text.offsets[this.tokenAt(start)] === start);
  }

  /**
   * A segment's first token, and the one after its last.
   * @param {number} index
   * @returns {Pair}
   */
  tokensOf(index) {
    const { start, end } = this.state.segments[index];
    return [this.tokenAt(start), this.tokenAt(end - 1) + 1];
  }

  /**
   * @param {number} index
   * @param {number} most tokens
   */
  words(index, most = Infinity) {
    const [first, end] = this.tokensOf(index);
    const words = this.text.tokens.slice(first, Math.min(end, first + most));
    return words.join("").trimEnd() + (first + most < end ? "…" : "");
  }

  /**
   * @param {number} earlier
   * @param {number} later
   */
  precedes(earlier, later) {
    return countUpTo(this.state.later[earlier], later) % 2 === 1;
  }

  /**
   * @param {number} earlier
   * @param {number} later
   */
  hasEdge(earlier, later) {
    return this.#successors[earlier].includes(later);
  }

  /**
   * The drawn edges that order two segments, earliest first; empty if they are unordered.
   * @param {number} one
   * @param {number} other
   */
  path(one, other) {
    const [earlier, later] = this.precedes(other, one) ? [other, one] : [one, other];
    const path = [];
    /** @type {number | undefined} */
    let step = this.precedes(earlier, later) ? earlier : undefined;
    while (step !== undefined) {
      path.push(step);
      step = this.#successors[step].findLast((next) => next === later || this.precedes(next, later));
    }
    return path;
  }

  /**
   * A name for an edge that outlasts the renumbering of segments.
   * @param {number[]} edge
   */
  edgeKey([earlier, later]) {
    return `${this.starts[earlier]}-${this.starts[later]}`;
  }

  /** @param {number[]} pair */
  isPinned([one, other]) {
    return this.#pinnedPairs.has(this.edgeKey([Math.min(one, other), Math.max(one, other)]));
  }
}
