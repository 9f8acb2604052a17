/** The site's side of saving, as small as it can be and still keep the API's rules, behind a network that fails. */

export const TEXT_LENGTH = 12;

/** A seeded generator (mulberry32), with the two ways in which the tests draw from it. */
export function chanceFrom(seed) {
  const next = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  return { is: (likelihood) => next() < likelihood, of: (items) => items[Math.floor(next() * items.length)] };
}

export class MemoryStore {
  items = new Map();
  get length() {
    return this.items.size;
  }
  key = (index) => [...this.items.keys()][index] ?? null;
  getItem = (key) => this.items.get(key) ?? null;
  setItem = (key, value) => void this.items.set(key, value);
  removeItem = (key) => void this.items.delete(key);
}

const spansOf = (starts) => starts.map((start, index) => ({ start, end: starts[index + 1] ?? TEXT_LENGTH }));
const refusal = (status, message, data = {}) => ({ ok: false, status, message, data });

export class ModelSite {
  /** Each applied edit, with the segments that it met and, for an undo or a redo, the edit that it concerned. */
  log = [];
  #past = [{ starts: [0, 3, 6, 9], step: null }];
  #future = [];

  state() {
    const { starts, step } = this.#past.at(-1);
    const history = { undo: step, redo: this.#future.at(-1)?.step ?? null };
    const graph = { edges: [], steps: [], later: [], notes: [], pins: { cuts: [], joins: [], pairs: [] } };
    return { version: this.log.length, editable: true, segments: spansOf(starts), ...history, ...graph };
  }

  edit({ id, version, operation, follows = [], segments = [] }) {
    const answer = () => ({ ok: true, status: 200, message: "", data: this.state() });
    if (this.log.some((edit) => edit.id === id)) return answer();
    const last = this.log.slice(version - follows.length).map((edit) => edit.id);
    if (version !== this.log.length || String(last) !== String(follows)) {
      return refusal(409, "Changed elsewhere.", { state: this.state() });
    }
    const before = this.state();
    const whole = segments.every(([start, end]) => before.segments.some((it) => it.start === start && it.end === end));
    if (!whole || !this.#apply(id, operation, before)) return refusal(422, `Refused ${id}.`);
    this.log.push({ id, operation, met: before.segments, concerned: before[operation.type]?.id });
    return answer();
  }

  #apply(id, { type, offset, edit, segments = [], anchor }, before) {
    if (type === "undo" || type === "redo") {
      if (!before[type] || (edit && edit !== before[type].id)) return false;
      const [from, to] = type === "undo" ? [this.#past, this.#future] : [this.#future, this.#past];
      return Boolean(to.push(from.pop()));
    }
    let { starts } = this.#past.at(-1);
    if (type === "connect") return false; // Stands for an edge that would close a cycle.
    if (type === "move" && ![...segments, anchor].every((start) => starts.includes(start))) return false;
    if (type === "split" || type === "merge") {
      if (!offset || starts.includes(offset) !== (type === "merge")) return false;
      starts = type === "split" ? [...starts, offset].sort((a, b) => a - b) : starts.filter((it) => it !== offset);
    }
    this.#future = [];
    return Boolean(this.#past.push({ starts, step: { id, type } }));
  }
}

/** Requests and pauses wait here until a test lets one go on, in any order. */
export class Network {
  /** @type {{owner: object, run: (fate: string) => void}[]} */
  pending = [];

  constructor(site) {
    this.site = site;
  }

  /** What a page takes for its `Server`. */
  serverFor(owner) {
    const listeners = [];
    const request = (route, serve) =>
      new Promise((resolve) => {
        const deliver = (reply) => {
          for (const listener of listeners) listener(reply, route);
          resolve(reply);
        };
        const arrive = (fate) => {
          const served = ["fine", "answer lost"].includes(fate) ? structuredClone(serve()) : null;
          const trouble = fate === "signed-out" ? fate : "offline";
          const reply = fate === "fine" ? served : { ...refusal(0, ""), trouble };
          this.pending.push({ owner, run: () => owner.closed || deliver(reply) });
        };
        this.pending.push({ owner, run: arrive });
      });
    return {
      onReply: (listener) => listeners.push(listener),
      get: (route) => request(route, () => ({ ok: true, status: 200, data: this.site.state() })),
      post: (route, body) => request(route, () => this.site.edit(structuredClone(body))),
    };
  }

  pauseFor(owner) {
    return () => new Promise((resolve) => this.pending.push({ owner, run: () => owner.closed || resolve() }));
  }

  async advance(waiting = this.pending[0], fate = "fine") {
    this.pending = this.pending.filter((other) => other !== waiting);
    waiting.run(fate);
    await settle();
  }

  async drain() {
    await settle();
    while (this.pending.length) await this.advance();
  }
}

export const settle = () => new Promise(setImmediate);
