/** Requests to the site. None throws: a server that cannot be reached answers with status 0. */

/** @import {Settings} from "../types.js" */

/** @typedef {{ok: boolean, status: number, data: any, message: string}} Reply */

const TIMEOUT_MS = 60_000;

export class Server {
  #settings;

  /** @param {Settings} settings */
  constructor(settings) {
    this.#settings = settings;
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
    const { urls, user } = this.#settings;
    const headers = { ...options.headers, "Opened-By": String(user) };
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
