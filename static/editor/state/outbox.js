/**
 * Edits on their way to the server, one at a time. Each is kept in the browser until it is applied or discarded.
 *
 * An edit says what its author saw: the version on screen, the waiting edits that it follows, and the extent of each
 * segment that it names. The server applies it only if all of that holds. Otherwise it is held, with those behind it,
 * for its author to decide. Its id makes sending it idempotent.
 */

import { typedText } from "./edits.js";

/** @import {Reply, Server} from "./server.js" */
/** @import {Operation, Pair} from "../types.js" */

/**
 * @typedef {object} Edit
 * @property {string} id
 * @property {Operation} operation
 * @property {string} label
 * @property {Pair[]} segments
 * @property {boolean} once It means something else on any other version, so it cannot be applied later.
 */
/** @typedef {Edit & {version: number, follows: string[], made: number, held?: string}} Entry */
/** @typedef {Pick<Storage, "length" | "key" | "getItem" | "setItem" | "removeItem">} Store */
/** @typedef {{store: () => Store, pause: (milliseconds: number) => Promise<void>}} Surroundings */

const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [200, 2000];
const WRONG_IN_ITSELF = [400, 413, 422];

export class Outbox {
  /** @type {Entry[]} */
  waiting = [];
  /** Not applied, each with the reason. @type {Entry[]} */
  held = [];
  /** False once the browser has refused to store an edit. */
  durable = true;
  /** The first waiting edit has been sent, and has not got through. */
  stalled = false;
  /** @type {Promise<Reply> | null} */
  #inFlight = null;
  /** The edit that was made last, for as long as its author can be expected to be watching for its answer. */
  #watched = "";
  #refusals = 0;
  #server;
  #prefix;
  #listener;
  #surroundings;

  /**
   * @param {Server} server
   * @param {string} storageKey
   * @param {{answered: (entry: Entry, reply: Reply) => void, changed: () => void}} listener
   * @param {Surroundings} surroundings
   */
  constructor(server, storageKey, listener, surroundings) {
    this.#server = server;
    this.#prefix = `${storageKey}.`;
    this.#listener = listener;
    this.#surroundings = surroundings;
  }

  /** Take up what earlier visits left. Another tab may be sending the same edits; their ids make that harmless. */
  resume() {
    this.#store((store) => {
      const keys = Array.from({ length: store.length }, (_, index) => String(store.key(index)));
      /** @type {Entry[]} */
      const entries = keys
        .filter((key) => key.startsWith(this.#prefix))
        .map((key) => ({ segments: [], follows: [], ...JSON.parse(String(store.getItem(key))) }))
        .sort((a, b) => a.made - b.made);
      this.held = entries.filter((entry) => entry.held);
      this.waiting = entries.filter((entry) => !entry.held);
    });
    void this.#send();
  }

  /**
   * @param {Edit} edit
   * @param {number} seenVersion
   */
  add(edit, seenVersion) {
    const follows = this.waiting.filter(({ version }) => version >= seenVersion).map(({ id }) => id);
    const entry = { ...edit, version: seenVersion + follows.length, follows, made: this.#now(), held: undefined };
    this.waiting.push(entry);
    this.#keep(entry);
    this.#watched = entry.id;
    if (this.waiting.length === 1) void this.#send();
    this.#listener.changed();
  }

  /**
   * List an edit as not applied, without sending it.
   * @param {Edit} edit
   * @param {string} reason
   */
  hold(edit, reason) {
    this.#hold({ ...edit, version: 0, follows: [], made: this.#now() }, reason);
    this.#listener.changed();
  }

  /** @param {number} seenVersion */
  resendHeld(seenVersion) {
    const again = this.held.filter(({ once }) => !once);
    this.held = this.held.filter(({ once }) => once);
    for (const entry of again) this.add(entry, seenVersion);
    this.#watched = "";
  }

  discardHeld() {
    for (const entry of this.held.splice(0)) this.#forget(entry);
    this.#listener.changed();
  }

  /** Give up the edits that cannot get through. */
  discardWaiting() {
    for (const entry of this.waiting.splice(0)) this.#forget(entry);
    this.stalled = false;
    this.#listener.changed();
  }

  /**
   * Another tab has applied or discarded the edit that was stored under this key.
   * @param {string} key
   */
  settledElsewhere(key) {
    this.held = this.held.filter(({ id }) => this.#prefix + id !== key);
    this.#listener.changed();
  }

  /**
   * Resolves when every edit has had its answer, or it is clear that the next will not.
   * @returns {Promise<boolean>} Whether none was refused meanwhile.
   */
  async settled() {
    const before = this.#refusals;
    while (this.waiting.length && !this.stalled) await this.#inFlight;
    return this.#refusals === before;
  }

  async #send() {
    let pause = FIRST_RETRY_MS;
    while (this.waiting.length) {
      const [entry] = this.waiting;
      const { id, version, operation, follows, segments } = entry;
      this.#inFlight = this.#server.post("edits", { id, version, operation, follows, segments });
      const reply = await this.#inFlight;
      if (entry !== this.waiting[0]) return;
      this.stalled = Boolean(reply.trouble);
      if (this.stalled) {
        this.#watched = "";
        this.#listener.changed();
        await this.#surroundings.pause(pause);
        if (entry !== this.waiting[0]) return;
        pause = Math.min(1.5 * pause, LONGEST_RETRY_MS);
        continue;
      }
      if (reply.ok) this.#forget(this.waiting.splice(0, 1)[0]);
      else this.#refused(reply);
      // A listener may add an edit, and an edit added to an empty queue is sent at once.
      const more = this.waiting.length > 0;
      this.#listener.answered(entry, reply);
      this.#listener.changed();
      if (!more) return;
    }
  }

  /** @param {Reply} reply */
  #refused({ status, message }) {
    this.#refusals += 1;
    const [entry, ...behind] = this.waiting.splice(0);
    if (!WRONG_IN_ITSELF.includes(status)) {
      for (const each of [entry, ...behind]) this.#hold(each, message);
      return;
    }
    // A notice is enough for whoever is still looking, unless they typed something that would go with it.
    if (entry.id === this.#watched && !typedText(entry.operation)) this.#forget(entry);
    else this.#hold({ ...entry, once: true }, message);
    for (const each of behind) {
      if (each.operation.edit === entry.id) this.#forget(each); // There is nothing for it to undo.
      else this.#hold(each, `It waited behind “${entry.label}”, which was refused.`);
    }
  }

  /**
   * @param {Entry} entry
   * @param {string} reason
   */
  #hold(entry, reason) {
    const held = { ...entry, held: reason };
    this.held.push(held);
    this.#keep(held);
  }

  #now() {
    return Math.max(Date.now(), ...[...this.waiting, ...this.held].map(({ made }) => made + 1));
  }

  /** @param {Entry} entry */
  #keep(entry) {
    this.#store((store) => store.setItem(this.#prefix + entry.id, JSON.stringify(entry)));
  }

  /** @param {Entry} entry */
  #forget(entry) {
    this.#store((store) => store.removeItem(this.#prefix + entry.id));
  }

  /** @param {(store: Store) => void} use */
  #store(use) {
    try {
      use(this.#surroundings.store());
    } catch {
      this.durable = false;
    }
  }
}
