/** Stepping through a proposer's doubts or, in an adjudication, the annotators' differences: one key each. */

import { byId, focusText } from "../dom.js";
import { ownAnswer } from "../times/time-commands.js";
import { ReviewCard } from "./card.js";
import { showConsequences } from "./consequences.js";
import { OfferedPlaces } from "./offered-places.js";
import { Questions } from "./questions.js";

/** @import {Answer} from "./card.js" */
/** @import {Action, Choice, ReviewReply, Question} from "../types.js" */
/** @import {Workspace} from "../state/workspace.js" */

/** @param {Question} question */
const nameOf = ({ topic, offset, segments }) => `${topic}:${offset}:${segments}`;

export class Review {
  open = false;
  /** Put off until the others are answered, in the order put off. @type {string[]} */
  #postponed = [];
  #card = new ReviewCard();
  #places = new OfferedPlaces();
  /** @type {Choice | null} */
  #pointed = null;
  #questions;
  #workspace;

  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.#workspace = workspace;
    this.#questions = new Questions(workspace, (found, earlier) => this.#receive(found, earlier));
    showConsequences(workspace);
    workspace.onChange(() => this.#draw());
    byId("review").addEventListener("click", () => this.toggle());
    byId("close-review").addEventListener("click", () => this.toggle());
    byId("review-quotes").addEventListener("click", () => this.#revealSubject());
    if (workspace.settings.adjudication && workspace.editable) this.toggle();
  }

  /** @returns {Action[]} */
  get actions() {
    const { question } = this.#workspace;
    return question ? [...this.#answers(question), this.#notNow(question)] : [];
  }

  toggle() {
    this.open = !this.open;
    this.#questions.hurry(this.open);
    this.#ask();
    focusText();
  }

  /**
   * @param {Question} question
   * @returns {Answer[]}
   */
  #answers(question) {
    const workspace = this.#workspace;
    /** @type {(act: () => void) => () => void} */
    const ifOnShow = (act) => () => {
      focusText();
      if (this.#questions.upToDate && workspace.question) act();
    };
    /** @type {Answer[]} */
    const answers = question.choices.map((choice) => ({
      key: choice.key.toUpperCase(),
      label: choice.label,
      current: choice.current,
      releases: choice.releases,
      // A waiting edit's label is stored in the browser, so it leaves out the quotations.
      run: ifOnShow(() =>
        workspace.edit(choice.operation, `${question.prompt} ${choice.label.replace(/ “.*?”/g, "")}`),
      ),
      point: (pointed) => this.#point(pointed ? choice : null),
    }));
    if (question.topic !== "graph") {
      const { run, ...own } = ownAnswer(workspace, question);
      return [...answers, { ...own, run: ifOnShow(run) }];
    }
    if (!question.segments.length || workspace.settings.adjudication || this.#isSelected(question)) return answers;
    const choose = ifOnShow(() =>
      workspace.select(question.segments.map((start) => workspace.annotation.segmentAt(start))),
    );
    return [...answers, { key: "E", label: "Elsewhere…", run: choose }];
  }

  /**
   * Any move of the segments in question is an answer, so “Elsewhere” only has to select them.
   * @param {Question} question
   */
  #isSelected({ segments }) {
    const { selection } = this.#workspace;
    return segments.length > 0 && String(selection) === String(segments);
  }

  /** @param {Question} question */
  #notNow(question) {
    const run = () => {
      this.#postponed = [...this.#postponed.filter((name) => name !== nameOf(question)), nameOf(question)];
      this.#ask();
      focusText();
    };
    return { key: "→", label: "Not now", run };
  }

  /**
   * @param {ReviewReply} found
   * @param {ReviewReply | null} earlier
   */
  #receive({ questions, fault, notice }, earlier) {
    const workspace = this.#workspace;
    if (fault && fault !== earlier?.fault) workspace.warn(`The model cannot help just now. ${fault}`);
    // An adjudication with no questions has its notice on the card.
    const isOnCard = workspace.settings.adjudication && !questions.length;
    if (notice && notice !== earlier?.notice && !isOnCard) workspace.warn(notice);
    workspace.set({ questions });
    this.#ask();
  }

  #ask() {
    const workspace = this.#workspace;
    const turn = (/** @type {Question} */ question) => this.#postponed.indexOf(nameOf(question));
    const [question = null] = this.open ? [...workspace.questions].sort((a, b) => turn(a) - turn(b)) : [];
    const isNew = question && (!workspace.question || nameOf(workspace.question) !== nameOf(question));
    workspace.set({ question });
    this.#pointed = null;
    if (!isNew) return;
    if (!workspace.mode) workspace.set({ selection: [] });
    this.#revealSubject();
  }

  #revealSubject() {
    const { question } = this.#workspace;
    if (question) this.#workspace.set({ reveal: question.offset ?? question.segments[0] });
  }

  /** @param {Choice | null} pointed The one place to show, or null for all. */
  #point(pointed) {
    if (pointed === this.#pointed) return;
    this.#pointed = pointed;
    this.#workspace.set({});
  }

  #draw() {
    const workspace = this.#workspace;
    const { questions, question, editable } = workspace;
    if (!editable && questions.length) workspace.set({ questions: [], question: null });
    const places = question?.topic === "graph" && question.segments.length && this.#questions.upToDate ? question.choices : [];
    const pointed = places.filter(({ key }) => key === this.#pointed?.key);
    this.#places.show(pointed.length ? pointed : places, question?.segments ?? []);
    this.#card.draw(workspace, {
      open: this.open,
      busy: !this.#questions.upToDate,
      found: this.#questions.found,
      answers: question ? this.#answers(question) : [],
      notNow: question && questions.length > 1 ? this.#notNow(question) : null,
      moving: Boolean(question?.topic === "graph" && this.#isSelected(question)),
    });
  }
}
