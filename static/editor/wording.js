/** Counts and segment numbers in words. Pages count segments from 1. */

/**
 * @param {number} count
 * @param {string} noun
 */
export function pluralize(count, noun) {
  // toLocaleString would load the browser's locale data, which holds up the first drawing.
  const digits = String(count).replace(/\B(?=(\d{3})+$)/g, ",");
  return `${digits} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * "2, 5–7" for the indices 1, 4, 5 and 6.
 * @param {number[]} indices
 */
export function formatNumbers(indices) {
  /** @type {[number, number][]} */
  const runs = [];
  for (const index of [...indices].sort((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last?.[1] === index) last[1] += 1;
    else runs.push([index + 1, index + 1]);
  }
  const shown = runs
    .slice(0, 8)
    .map(([from, to]) => (from === to ? from : `${from}${to > from + 1 ? "–" : ", "}${to}`));
  return shown.join(", ") + (runs.length > shown.length ? "…" : "");
}

/**
 * "follows 3 and precedes 5, 6": where some segments stand among the edges.
 * @param {number[]} segments
 * @param {[number, number][]} edges
 */
export function describePosition(segments, edges) {
  const inside = new Set(segments);
  const crossing = edges.filter(([earlier, later]) => inside.has(earlier) !== inside.has(later));
  const follows = new Set(crossing.map(([earlier]) => earlier).filter((index) => !inside.has(index)));
  const precedes = new Set(crossing.map(([, later]) => later).filter((index) => !inside.has(index)));
  const parts = [
    follows.size && `follows ${formatNumbers([...follows])}`,
    precedes.size && `precedes ${formatNumbers([...precedes])}`,
  ];
  return parts.filter(Boolean).join(" and ") || "has no edge";
}
