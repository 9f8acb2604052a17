/** Undo and redo. Each names the edit that it is meant for, and asks first if that edit was not made in this tab. */

/** @import {Store} from "./outbox.js" */
/** @import {Step} from "../types.js" */
/** @import {Workspace} from "./workspace.js" */

/** @typedef {"undo" | "redo"} Direction */

const REMEMBERED_EDITS = 500;
const VERBS = { undo: "Undo", redo: "Redo" };
/** @type {Record<string, string>} */
const KINDS = {
  split: "a cut",
  merge: "a join",
  move: "a move",
  place: "a move",
  connect: "a new edge",
  disconnect: "a deleted edge",
  chain: "a chain",
  note: "a note",
  time: "a time",
  central: "a new central event",
  order_by_times: "an ordering by times",
  propose: "a proposal",
};

export class History {
  /** The labels of this tab's edits, by id. They outlast a reload. @type {Map<string, string>} */
  #labels = new Map();
  #workspace;
  #store;

  /**
   * @param {Workspace} workspace
   * @param {() => Store} store One that belongs to this tab alone.
   */
  constructor(workspace, store) {
    this.#workspace = workspace;
    this.#store = store;
    this.#useStore((kept, key) => (this.#labels = new Map(JSON.parse(kept.getItem(key) ?? "[]"))));
  }

  /**
   * @param {string} id
   * @param {string} label
   */
  remember(id, label) {
    this.#labels.set(id, label);
    this.#useStore((kept, key) => kept.setItem(key, JSON.stringify([...this.#labels].slice(-REMEMBERED_EDITS))));
  }

  /**
   * "Undo “Move 3 just before 1”": what a step in this direction would do now.
   * @param {Direction} direction
   */
  describe(direction) {
    const step = this.#next(direction);
    return step ? `${VERBS[direction]} ${this.#name(step)}` : VERBS[direction];
  }

  /** @param {Direction} direction */
  async step(direction) {
    const workspace = this.#workspace;
    while (this.#next(direction) === undefined) {
      if (!(await workspace.outbox.settled())) return;
      if (workspace.outbox.stalled) return workspace.warn(`No more can be ${direction}ne until the edits are saved.`);
    }
    const step = this.#next(direction);
    if (!step) return workspace.warn(`There is nothing to ${direction}.`);
    const label = this.describe(direction);
    const run = () => {
      this.remember(step.id, this.#labels.get(step.id) ?? "");
      workspace.edit({ type: direction, edit: step.id }, label);
    };
    if (this.#labels.has(step.id)) return run();
    const message = `The edit to ${direction} is ${this.#name(step)} that was not made in this tab.`;
    workspace.set({ notice: { message, actions: [{ label: `${VERBS[direction]} it`, key: "Enter", run }] } });
  }

  /**
   * The edit that is next in this direction once the waiting edits are applied. Only the server can say, where it is
   * undefined.
   * @param {Direction} direction
   * @returns {Step | null | undefined}
   */
  #next(direction) {
    const { annotation, outbox } = this.#workspace;
    /** @type {Record<Direction, (Step | null | undefined)[]>} */
    const stacks = { undo: [annotation.state.undo], redo: [annotation.state.redo] };
    for (const { id, version, operation } of outbox.waiting) {
      if (version < annotation.state.version) continue;
      if (operation.type === "undo") stacks.redo.push(stacks.undo.pop());
      else if (operation.type === "redo") stacks.undo.push(stacks.redo.pop());
      else Object.assign(stacks, { undo: [...stacks.undo, { id, type: operation.type }], redo: [null] });
    }
    return stacks[direction].at(-1);
  }

  /** @param {Step} step */
  #name({ id, type }) {
    const label = this.#labels.get(id);
    return label ? `“${label}”` : (KINDS[type] ?? "a change");
  }

  /** @param {(store: Store, key: string) => void} use */
  #useStore(use) {
    try {
      use(this.#store(), this.#workspace.settings.storage_key);
    } catch {
      // Without storage, an undo after a reload asks first.
    }
  }
}
