/** Making and finding elements. Text only ever goes in as text. */

/** @import {Action} from "./types.js" */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes = {}, ...children) {
  return withAttributes(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {Node[]} children
 */
export function makeSvg(tag, attributes = {}, ...children) {
  return withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function withAttributes(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) setAttribute(element, name, String(value));
  element.append(...children);
  return element;
}

/** @param {Action} action */
export function button({ label, run, key, title }) {
  const element = make("button", { type: "button", ...(title ? { title } : {}) }, label);
  if (key) element.append(make("kbd", { "aria-hidden": "true" }, key));
  element.addEventListener("click", run);
  return element;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @param {Element} element */
export function isShown(element) {
  return element.getClientRects().length > 0;
}

/** The text keeps the focus between actions, so that Enter and the arrows never go to the last button clicked. */
export function focusText() {
  byId("segments").focus({ preventScroll: true });
}

/**
 * @param {EventTarget | null} target
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function closest(target, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/**
 * Panes are drawn whole after every change; skipping equal values spares the browser most of the work.
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
export function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/**
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** A parent's children, kept by key from one drawing to the next, so that they hold their focus and can glide. */
export class KeyedChildren {
  /** @type {Map<string, Element>} */
  #children = new Map();
  #parent;

  /** @param {Element} parent */
  constructor(parent) {
    this.#parent = parent;
  }

  /**
   * @template {Element} Child
   * @param {string[]} keys
   * @param {(index: number) => Child} create
   * @returns {Child[]}
   */
  update(keys, create) {
    const wanted = new Map(keys.map((key, index) => [key, this.#children.get(key) ?? create(index)]));
    for (const [key, child] of this.#children) if (!wanted.has(key)) child.remove();
    let next = this.#parent.firstElementChild;
    for (const child of wanted.values()) {
      if (child === next) next = child.nextElementSibling;
      else this.#parent.insertBefore(child, next);
    }
    this.#children = wanted;
    return /** @type {Child[]} */ ([...wanted.values()]);
  }
}
