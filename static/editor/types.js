/** The shapes that the server sends and takes; annotator/editor/serializers.py describes each field. */

/** @typedef {{type: string} & Record<string, unknown>} Operation */
/** @typedef {[number, number]} Pair */
/** @typedef {{offset: number, target: "segment" | "boundary", text: string}} Note */
/** @typedef {{id: string, type: string}} Step An edit that can be undone or redone. */

/**
 * @typedef {object} Pins
 * @property {number} [checked] The last character that a person has checked.
 * @property {number[]} cuts
 * @property {number[]} joins
 * @property {[number, number, string][]} pairs
 * @property {[number, string | null][]} [times]
 * @property {number} [central]
 */

/**
 * @typedef {object} Times
 * @property {number | null} central
 * @property {({time: string | null, words: string, in_full: string} | null)[]} segments
 * @property {Pair[]} contradictions
 * @property {number} undrawn
 */

/**
 * @typedef {object} State
 * @property {number} version
 * @property {string} status
 * @property {boolean} editable
 * @property {string} closed_because Why its author can no longer edit it; empty for a draft.
 * @property {Step | null} undo
 * @property {Step | null} redo
 * @property {{start: number, end: number}[]} segments
 * @property {Pair[]} edges
 * @property {number[][]} later
 * @property {number[][]} steps
 * @property {number | null} central
 * @property {Times} [times] Only where they are annotated.
 * @property {Pins} pins
 * @property {Note[]} notes
 * @property {[number, "before" | "after" | "beside"][]} departures
 * @property {Layout} layout
 */

/**
 * A node for each run of segments, and an edge for each link between runs.
 * @typedef {object} Layout
 * @property {number} node_width
 * @property {number} node_height
 * @property {number} row_height
 * @property {number[][]} runs
 * @property {Pair[]} links
 * @property {Pair[]} nodes
 * @property {Pair[][]} edges
 */

/**
 * @typedef {object} Tokens
 * @property {number[]} offsets
 * @property {string[]} tokens
 * @property {number[]} candidates
 * @property {number[]} likely
 * @property {"ltr" | "rtl"} direction
 * @property {Pair[]} time_expressions
 */

/** @typedef {{key: string, label: string, operation: Operation, current: boolean, edges: Pair[], releases: string[]}} Choice */
/** @typedef {{prompt: string, choices: Choice[], segments: number[], offset: number | null, boundaries: number[], topic: string}} Question */
/** @typedef {{version: number, questions: Question[], more: boolean, fault: string, notice: string, caveat: string}} ReviewReply */
/** @typedef {{pairs: number, earlier: number[], later: number[]}} Orderings */
/** @typedef {{edges: Pair[], gained: Orderings, lost: Orderings}} Preview */

/**
 * What the page is told about its task.
 * @typedef {object} Settings
 * @property {Record<string, string>} urls
 * @property {"both" | "segments" | "order"} layers
 * @property {boolean} assisted
 * @property {string} source Who proposes for this work; empty if nobody does.
 * @property {boolean} adjudication
 * @property {boolean} times
 * @property {number} user
 * @property {boolean} may_edit
 * @property {boolean} may_skip
 * @property {boolean} may_reopen
 * @property {string} reopening_warning What rests on the work; empty if nothing does.
 * @property {string} storage_key
 * @property {string} csrf_cookie
 */

/**
 * Something to do, shown as a button. `loses` is an operation whose lost order is shown while the button is pointed at.
 * @typedef {{label: string, run: () => void, key?: string, title?: string, loses?: Operation}} Action
 */

/**
 * A step that takes over the keys and clicks until it ends.
 * @typedef {object} Mode
 * @property {"cutting" | "picking"} name
 * @property {() => string} prompt
 * @property {(event: KeyboardEvent) => boolean} press Whether it took the key.
 * @property {(segment: number, token: number | null) => void} click
 */

/**
 * Segments and edges, by index, that stand out to explain something.
 * @typedef {{tone: "cycle" | "lost" | "changed", segments: number[], edges: Pair[], message?: string}} Highlight
 */

/**
 * A few characters shown beside a segment, in the text and on its node.
 * @typedef {{text: string, className: string, title?: string}} Badge
 */

export {};
