/**
 * The editor's real workspace, outbox and history, in two tabs of one browser, against a model of the site. People edit,
 * undo, reload and answer notices at random, while requests and answers are delayed and lost.
 */

import assert from "node:assert/strict";
import { test } from "node:test";

import { Annotation } from "../../../static/editor/state/annotation.js";
import { Workspace } from "../../../static/editor/state/workspace.js";
import { chanceFrom, MemoryStore, ModelSite, Network, settle, TEXT_LENGTH } from "./model-site.js";

const [SEEDS, STEPS] = [Number(process.env.SEEDS ?? 150), 120];
const OFFSETS = [...Array(TEXT_LENGTH).keys()];
const TEXT = { offsets: OFFSETS, tokens: OFFSETS.map(() => "a") };

class Browser {
  site = new ModelSite();
  network = new Network(this.site);
  store = new MemoryStore();
  /** By id, each edit that a page took on, with what its author had before them. */
  asked = new Map();
  /** The edits whose refusal a person was shown, or that they discarded. */
  dismissed = new Set();

  open(tab = { store: new MemoryStore(), own: new Set() }) {
    const page = { closed: false, tab };
    const surroundings = { store: () => this.store, tabStore: () => tab.store, pause: this.network.pauseFor(page) };
    const annotation = new Annotation(TEXT, this.site.state());
    const workspace = new Workspace({ storage_key: "edits" }, this.network.serverFor(page), annotation, surroundings);
    workspace.onChange(() => this.dismissed.add(workspace.notice?.message.match(/^Refused (.*)\.$/)?.[1]));
    workspace.outbox.resume();
    const { outbox } = workspace;
    for (const method of ["add", "hold"]) {
      const original = outbox[method].bind(outbox);
      outbox[method] = (edit, ...rest) => {
        const sights = this.asked.get(edit.id)?.sights ?? [];
        const { state } = page.dialog ?? workspace.annotation;
        const sight = { version: state.version, waiting: outbox.waiting.map(({ id }) => id) };
        const first = this.asked.get(edit.id) ?? { operation: edit.operation, segments: state.segments, tab };
        this.asked.set(edit.id, { ...first, sights: [...sights, sight] });
        if (!sights.length) tab.own.add(edit.id);
        original(edit, ...rest);
      };
    }
    return Object.assign(page, { workspace });
  }

  reload(page) {
    page.closed = true;
    return this.open(page.tab);
  }

  /** Whatever was taken on is applied, kept, or known by its author not to be. */
  assertNothingLost() {
    const applied = new Set(this.site.log.map(({ id }) => id));
    for (const [id, { operation }] of this.asked) {
      const needless = operation.edit && !applied.has(operation.edit);
      assert(applied.has(id) || this.store.getItem(`edits.${id}`) || this.dismissed.has(id) || needless, `${id} is lost`);
    }
  }

  assertNothingUnseen() {
    this.site.log.forEach(({ id, operation, met, concerned }, version) => {
      const { sights, segments, tab } = this.asked.get(id);
      const known = (sight) => (edit) => sight.waiting.includes(edit.id) || tab.own.has(edit.id);
      const sawAll = (sight) => this.site.log.slice(sight.version, version).every(known(sight));
      assert(sights.some(sawAll), `${operation.type} was laid over an edit that its author had not seen`);
      for (const start of operation.type === "move" ? [...operation.segments, operation.anchor] : []) {
        const [then, now] = [segments, met].map((spans) => spans.find((span) => span.start === start));
        assert.deepEqual(now, then, "a move met another segment than was on screen");
      }
      if (concerned) assert(tab.own.has(concerned), `${operation.type} hit another tab's edit without asking`);
      if (concerned) assert.equal(concerned, operation.edit);
    });
  }
}

/** The things that a person may do in a page, common ones more than once. */
function gestures(browser, page, chance) {
  const { workspace } = page;
  const { outbox, annotation } = workspace;
  const start = () => chance.of(annotation.starts);
  const edit = (operation) => workspace.edit(operation, operation.type);
  const move = () => edit({ type: "move", segments: [start()], anchor: start() });
  const note = () => {
    if (!page.opened) return (page.opened = annotation);
    page.dialog = page.opened;
    workspace.edit({ type: "note", offset: 0, text: "words" }, "note", page.opened);
    page.dialog = page.opened = null;
  };
  const confirm = () => {
    const [action] = workspace.notice?.actions ?? [];
    if (!action) return;
    const before = new Set(browser.asked.keys());
    action.run();
    for (const [id, { operation }] of browser.asked) if (!before.has(id)) page.tab.own.add(operation.edit);
  };
  const discard = () => {
    for (const { id } of outbox.held) browser.dismissed.add(id);
    outbox.discardHeld();
  };
  return [
    ...[move, move, note, confirm, discard],
    () => edit({ type: "split", offset: chance.of(OFFSETS) }),
    () => edit({ type: "merge", offset: start() }),
    () => edit({ type: "connect", earlier: start(), later: start() }),
    ...["undo", "undo", "redo"].map((direction) => () => void workspace.history.step(direction)),
    () => outbox.resendHeld(annotation.state.version),
    () => void workspace.refresh(),
  ];
}

async function useAtRandom(seed) {
  const [browser, chance] = [new Browser(), chanceFrom(seed)];
  const pages = seed % 2 ? [browser.open()] : [browser.open(), browser.open()];
  const { network } = browser;
  for (let step = 0; step < STEPS; step += 1) {
    const index = chance.of([...pages.keys()]);
    if (network.pending.length && chance.is(0.65)) {
      const fate = chance.is(0.8) ? "fine" : chance.of(["request lost", "answer lost", "signed-out"]);
      await network.advance(chance.of(network.pending), fate);
    } else if (chance.is(0.05)) pages[index] = browser.reload(pages[index]);
    else chance.of(gestures(browser, pages[index], chance))();
    await settle();
    browser.assertNothingLost();
    if (pages.length === 1 && pages[0].workspace.saveStatus === "saved") assert.equal(browser.store.length, 0);
  }
  await network.drain();
  const last = browser.open();
  await network.drain();
  assert.equal(last.workspace.outbox.held.length, browser.store.length, "what is kept is listed");
  browser.assertNothingLost();
  browser.assertNothingUnseen();
  return browser.site.log;
}

test("no edit is lost, and none is applied to what its author did not see", async () => {
  const applied = new Set();
  for (let seed = 0; seed < SEEDS; seed += 1) {
    const log = await useAtRandom(seed).catch((error) => assert.fail(`Seed ${seed}: ${error.stack}`));
    for (const { operation } of log) applied.add(operation.type);
  }
  assert.deepEqual([...applied].sort(), ["merge", "move", "note", "redo", "split", "undo"]);
});

const MOVE = { type: "move", segments: [9], anchor: 3 };
const typesIn = ({ site }) => site.log.map(({ operation }) => operation.type);

test("undoing an edge that is then refused leaves the move before it alone", async () => {
  const browser = new Browser();
  const { workspace } = browser.open();
  workspace.edit(MOVE, "Move");
  workspace.edit({ type: "connect", earlier: 6, later: 0 }, "Edge");
  workspace.undo();
  await browser.network.drain();
  assert.deepEqual(workspace.outbox.held.map(({ label }) => label), ["Edge"]);
  workspace.outbox.resendHeld(workspace.annotation.state.version);
  await browser.network.drain();
  assert.deepEqual(typesIn(browser), ["move"]);
});

test("a move of a segment that a waiting edit cuts or joins is refused at once", () => {
  for (const operation of [{ type: "merge", offset: 3 }, { type: "merge", offset: 6 }, { type: "split", offset: 10 }]) {
    const { workspace } = new Browser().open();
    workspace.edit(operation, "Recut");
    assert.equal(workspace.edit(MOVE, "Move"), false);
    assert.match(workspace.notice.message, /“Move” was not applied. “Recut” changes one of its segments/);
  }
});

test("quick undos each take back one edit, though only the server knows the deeper ones", async () => {
  const browser = new Browser();
  const { workspace } = browser.open();
  for (const label of ["First", "Second", "Third"]) workspace.edit(MOVE, label);
  await browser.network.drain();
  workspace.undo();
  workspace.undo();
  await browser.network.drain();
  assert.equal(workspace.history.describe("undo"), "Undo “First”");
  assert.equal(workspace.history.describe("redo"), "Redo “Second”");
});

test("an answer that was worked out from the whole graph is never applied to a later one", async () => {
  const browser = new Browser();
  const [first, second] = [browser.open(), browser.open()];
  first.workspace.edit(MOVE, "Move");
  await browser.network.drain();
  second.workspace.edit({ type: "settle", edges: [], segment: 0, others: [3] }, "Answer");
  await browser.network.drain();
  second.workspace.outbox.resendHeld(1);
  await browser.network.drain();
  assert.deepEqual([typesIn(browser), second.workspace.saveStatus], [["move"], "unapplied"]);
});
