/** Requests to the site. None throws: a server that cannot be reached answers with status 0. */

/** @import {Settings} from "../types.js" */

/**
 * Why the annotation cannot be reached just now. None of these is a verdict on the request itself.
 * @typedef {"offline" | "signed-out" | "removed" | "deleted" | "withdrawn"} Trouble
 * @typedef {{ok: boolean, status: number, data: any, message: string, trouble?: Trouble}} Reply
 */

const TIMEOUT_MS = 60_000;
const UNREACHABLE = [0, 408, 429, 502, 503, 504, 507];
const SIGNED_OUT = [401, 403];

export class Server {
  #settings;
  /** @type {((reply: Reply, route: string) => void)[]} */
  #listeners = [];

  /** @param {Settings} settings */
  constructor(settings) {
    this.#settings = settings;
  }

  /** @param {(reply: Reply, route: string) => void} listener */
  onReply(listener) {
    this.#listeners.push(listener);
  }

  /** @param {string} route */
  get(route) {
    return this.#request(route, { cache: "no-store" });
  }

  /**
   * @param {string} route
   * @param {object} body
   * @param {RequestInit} options
   */
  post(route, body = {}, options = {}) {
    // Read each time, because signing in again changes it.
    const prefix = `${this.#settings.csrf_cookie}=`;
    const cookie = document.cookie.split("; ").find((pair) => pair.startsWith(prefix)) ?? prefix;
    const headers = { "Content-Type": "application/json", "X-CSRFToken": cookie.slice(prefix.length) };
    return this.#request(route, { method: "POST", headers, body: JSON.stringify(body), ...options });
  }

  /**
   * @param {string} route
   * @param {RequestInit} options
   * @returns {Promise<Reply>}
   */
  async #request(route, options) {
    const reply = await this.#fetch(route, options);
    reply.trouble = await this.#troubleOf(reply);
    for (const listener of this.#listeners) listener(reply, route);
    return reply;
  }

  /**
   * The site answers 404 alike for what is gone and what is hidden, so ask what can still be seen.
   * @param {Reply} reply
   * @returns {Promise<Trouble | undefined>}
   */
  async #troubleOf({ status }) {
    if (UNREACHABLE.includes(status)) return "offline";
    if (SIGNED_OUT.includes(status)) return "signed-out";
    if (status !== 404) return undefined;
    const [project, text] = await Promise.all(["project", "document"].map((route) => this.#fetch(route, {})));
    if (project.status === 404) return "removed";
    if (text.status === 404) return "deleted";
    return project.ok && text.ok ? "withdrawn" : "offline";
  }

  /**
   * @param {string} route
   * @param {RequestInit} options
   * @returns {Promise<Reply>}
   */
  async #fetch(route, options) {
    const { urls, user } = this.#settings;
    // Any of these may be a retry while nobody is there, so none keeps the session open. The person's input does.
    const headers = { ...options.headers, "Opened-By": String(user), Background: "yes" };
    try {
      const response = await fetch(urls[route], { signal: AbortSignal.timeout(TIMEOUT_MS), ...options, headers });
      const { ok, status } = response;
      if (ok) return { ok, status, data: status === 204 ? null : await response.json(), message: "" };
      const error = (await response.json().catch(() => null))?.error;
      return { ok, status, data: error?.details ?? {}, message: error?.message ?? `The server failed (${status}).` };
    } catch {
      return { ok: false, status: 0, data: {}, message: "The server cannot be reached." };
    }
  }
}
