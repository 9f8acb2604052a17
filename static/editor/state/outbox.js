/**
 * Edits on their way to the server, one at a time. Each is kept in the browser until the server has answered.
 *
 * An edit raises the version by exactly one, so a queued edit knows the version that it is meant for. If anything else
 * gets in between, the server refuses it, and it is held, with those behind it, for its author to decide.
 */

/** @import {Reply, Server} from "./server.js" */
/** @import {Operation} from "../types.js" */

/** @typedef {{id: string, version: number, operation: Operation, label: string, made: number, held?: string}} Entry */

const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [200, 2000];
const UNREACHABLE = [0, 408, 429, 502, 503, 504, 507];
const SIGNED_OUT = [401, 403, 404];

export class Outbox {
  /** @type {Entry[]} */
  waiting = [];
  /** @type {Entry[]} */
  held = [];
  /** @type {"offline" | "signed-out" | null} */
  trouble = null;
  troubleMessage = "";
  /** False once the browser has refused to store an edit. */
  durable = true;
  /** @type {Promise<Reply> | null} */
  #inFlight = null;
  #refusals = 0;
  #server;
  #prefix;
  #answered;
  #changed;

  /**
   * @param {Server} server
   * @param {string} storageKey
   * @param {(entry: Entry, reply: Reply) => void} answered
   * @param {() => void} changed
   */
  constructor(server, storageKey, answered, changed) {
    this.#server = server;
    this.#prefix = `${storageKey}.`;
    this.#answered = answered;
    this.#changed = changed;
  }

  /** Take up what earlier visits left. Another tab may be sending the same edits; their ids make that harmless. */
  resume() {
    this.#store((storage) => {
      const keys = Object.keys(storage).filter((key) => key.startsWith(this.#prefix));
      /** @type {Entry[]} */
      const entries = keys.map((key) => JSON.parse(storage[key])).sort((a, b) => a.made - b.made);
      this.held = entries.filter((entry) => entry.held);
      this.waiting = entries.filter((entry) => !entry.held);
    });
    void this.#send();
  }

  /**
   * @param {Operation} operation
   * @param {string} label
   * @param {number} seenVersion
   * @param {string} id
   */
  add(operation, label, seenVersion, id = newId()) {
    const last = this.waiting.at(-1);
    const made = Math.max(Date.now(), (last?.made ?? 0) + 1);
    const entry = { id, version: last ? last.version + 1 : seenVersion, operation, label, made };
    this.waiting.push(entry);
    this.#keep(entry);
    if (!last) void this.#send();
    this.#changed();
  }

  /** @param {number} seenVersion */
  resendHeld(seenVersion) {
    for (const { operation, label, id } of this.held.splice(0)) this.add(operation, label, seenVersion, id);
  }

  discardHeld() {
    for (const entry of this.held.splice(0)) this.#forget(entry);
    this.#changed();
  }

  /**
   * Resolves when every edit has had its answer, or it is clear that the next will not.
   * @returns {Promise<boolean>} Whether none was refused meanwhile.
   */
  async settled() {
    const before = this.#refusals;
    while (this.waiting.length && !this.trouble) await this.#inFlight;
    return this.#refusals === before;
  }

  async #send() {
    let pause = FIRST_RETRY_MS;
    while (this.waiting.length) {
      const [entry] = this.waiting;
      this.#inFlight = this.#server.post("edits", { id: entry.id, version: entry.version, operation: entry.operation });
      const reply = await this.#inFlight;
      this.trouble = UNREACHABLE.includes(reply.status)
        ? "offline"
        : SIGNED_OUT.includes(reply.status)
          ? "signed-out"
          : null;
      this.troubleMessage = reply.message;
      if (this.trouble) {
        this.#changed();
        await new Promise((resolve) => setTimeout(resolve, pause));
        pause = Math.min(1.5 * pause, LONGEST_RETRY_MS);
        continue;
      }
      if (reply.ok) this.#forget(this.waiting.splice(0, 1)[0]);
      else this.#refusals += 1;
      // An edit that is wrong in itself would only be refused again, and so would its repeats: one undo too many, say.
      while (reply.status === 422 && JSON.stringify(this.waiting[0]?.operation) === JSON.stringify(entry.operation)) {
        this.#forget(this.waiting.splice(0, 1)[0]);
      }
      if (!reply.ok) this.#holdWaiting(reply.status === 422 ? `“${entry.label}” was refused.` : reply.message);
      this.#answered(entry, reply);
      this.#changed();
    }
  }

  /** @param {string} reason */
  #holdWaiting(reason) {
    for (const entry of this.waiting.splice(0)) {
      entry.held = reason;
      this.held.push(entry);
      this.#keep(entry);
    }
  }

  /** @param {Entry} entry */
  #keep(entry) {
    this.#store((storage) => storage.setItem(this.#prefix + entry.id, JSON.stringify(entry)));
  }

  /** @param {Entry} entry */
  #forget(entry) {
    this.#store((storage) => storage.removeItem(this.#prefix + entry.id));
  }

  /** @param {(storage: Storage) => void} use */
  #store(use) {
    try {
      use(localStorage);
    } catch {
      this.durable = false;
    }
  }
}

/** `crypto.randomUUID` is missing on sites served without TLS. */
function newId() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("-");
}
