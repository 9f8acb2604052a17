/** Typing a segment's time. The server reads the words, and only a reading that is on screen can be saved. */

import { byId, make, setText } from "../dom.js";
import { formatNumbers } from "../wording.js";

/** @import {Annotation} from "../state/annotation.js" */
/** @import {Workspace} from "../state/workspace.js" */

/** @typedef {{typed: string, time: string | null, words: string}} Reading */

const QUOTED_TOKENS = 60;
// Most of a time's first letters mean nothing yet, so a complaint waits until the typing stops.
const COMPLAINT_MS = 700;

/**
 * @param {Workspace} workspace
 * @param {number} index
 */
export function typeTime(workspace, index) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("time-dialog"));
  const field = /** @type {HTMLInputElement} */ (byId("time-field"));
  const seen = workspace.annotation;
  const [segment, following] = [seen.starts[index], nextWithTimeWords(seen, index)];
  const stored = seen.state.times?.segments[index];
  const open = new AbortController();
  /** @type {Reading | null} */
  let reading = { typed: stored?.words ?? "", time: stored?.time ?? null, words: stored?.words ?? "" };
  let [busy, complaining] = [false, 0];

  /**
   * @param {string} message
   * @param {"understood" | "contradicts" | "refused" | ""} tone
   */
  const say = (message, tone) => {
    clearTimeout(complaining);
    setText(byId("time-reading"), message);
    byId("time-reading").className = tone;
    field.ariaInvalid = String(tone === "refused");
  };
  const read = async (/** @type {number} */ patience) => {
    if (busy) return;
    busy = true;
    // A time may be counted from one that is still on its way.
    await workspace.outbox.settled();
    const typed = field.value;
    const { ok, data, message, trouble } = await workspace.server.post("read_time", { segment, typed });
    busy = false;
    if (open.signal.aborted) return;
    if (typed !== field.value) return void read(patience);
    if (trouble === "signed-out") {
      // The dialog covers the notice that has this link, and closing it would lose the words.
      const link = make("a", { href: workspace.settings.urls.sign_in, target: "_blank" }, "Sign in again");
      say("Your sign-in has ended. ", "refused");
      return byId("time-reading").append(link, ", then come back here and press Enter.");
    }
    if (!ok) return void (complaining = setTimeout(() => say(message, "refused"), patience));
    reading = { typed, time: data.time, words: data.words };
    const against = data.contradicts.length
      ? ` That contradicts its order with ${formatNumbers(data.contradicts)} in the graph.`
      : "";
    say(`Understood: ${data.in_full}.${against}`, against ? "contradicts" : "understood");
  };
  const close = () => {
    open.abort();
    clearTimeout(complaining);
    dialog.close();
  };
  const save = (/** @type {boolean} */ goOn) => {
    if (reading?.typed !== field.value) return void read(0);
    const { time, words } = reading;
    const label = time ? `Time of ${index + 1}: ${words}` : `No time for ${index + 1}`;
    const sent = workspace.edit({ type: "time", segment, time }, label, seen);
    close();
    if (!sent || !goOn || following === null) return;
    workspace.select([following]);
    typeTime(workspace, following);
  };

  const options = { signal: open.signal };
  field.addEventListener(
    "input",
    () => {
      reading = null;
      say("…", "");
      void read(COMPLAINT_MS);
    },
    options,
  );
  field.addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      if (!event.repeat) save(event.shiftKey);
    },
    options,
  );
  byId("save-time").addEventListener("click", () => save(false), options);
  byId("save-time-and-go-on").addEventListener("click", () => save(true), options);
  byId("cancel-time").addEventListener("click", close, options);
  dialog.addEventListener("cancel", close, options);

  setText(byId("time-title"), `When does ${index + 1} start?`);
  setText(byId("time-quote"), seen.words(index, QUOTED_TOKENS));
  byId("save-time-and-go-on").hidden = following === null;
  field.value = reading.typed;
  say(`Now: ${stored?.in_full ?? "no time"}.`, "");
  dialog.showModal();
  field.select();
}

/**
 * The next segment that has a time, or words that may give one.
 * @param {Annotation} annotation
 * @param {number} index
 */
function nextWithTimeWords(annotation, index) {
  const worded = new Set(annotation.text.time_expressions.map(([start]) => annotation.segmentAt(start)));
  const times = annotation.state.times?.segments ?? [];
  const next = times.findIndex((time, other) => other > index && (time?.time || worded.has(other)));
  return next < 0 ? null : next;
}
