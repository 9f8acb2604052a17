/**
 * Tells the site that the person is at work, and hides the page once their session has ended.
 * The page is not left, so what was typed into it is still there when they have signed in again.
 */

const TICK_MS = 1000;
const RECHECK_MS = 5000;
const TIMEOUT_MS = 60_000;

const template = /** @type {HTMLTemplateElement} */ (document.getElementById("idle-watch"));
const [warning, cover] = /** @type {[HTMLElement, HTMLDialogElement]} */ ([...template.content.children]);
const idleMs = 1000 * Number(template.dataset.idle);
const reportMs = 1000 * Number(template.dataset.report);

// By the wall clock, which unlike the page's own goes on while a laptop sleeps.
let touched = Date.now();
let reported = touched;
// Loading the page was activity, but the site may have noted it up to one interval earlier.
let ends = touched + idleMs - reportMs;
let [nextAsk, isAsking] = [0, false];
let title = document.title;

function tick() {
  const now = Date.now();
  const isNear = now > ends - reportMs;
  const hasNews = touched > reported && !cover.open;
  const isDue = cover.open ? !document.hidden : isNear || (hasNews && now > reported + reportMs);
  if (isDue && now >= nextAsk && !isAsking) void ask(hasNews);
  // Without an answer, only the person's own stillness hides the page: they can go on working offline.
  if (now > ends + RECHECK_MS && now > touched + idleMs) hide();
}

/** @param {boolean} isActivity */
async function ask(isActivity) {
  const asked = Date.now();
  isAsking = true;
  const session = await fetch(String(template.dataset.session), {
    headers: isActivity ? {} : { Background: "yes" },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  isAsking = false;
  nextAsk = Date.now() + Math.min(RECHECK_MS, reportMs);
  if (!session) return;
  if (String(session.user) !== template.dataset.user) return hide();
  if (isActivity) reported = asked;
  ends = Date.now() + 1000 * session.seconds_left;
  warn(1000 * session.seconds_left < reportMs);
  // Signing in again outdates the token that the page's forms were given.
  for (const field of document.getElementsByName("csrfmiddlewaretoken")) field.setAttribute("value", session.csrf_token);
  if (cover.open) show();
}

/** @param {boolean} isWanted */
function warn(isWanted) {
  if (isWanted === warning.isConnected) return;
  if (!isWanted) return warning.remove();
  document.body.append(warning);
  warning.showPopover();
}

function hide() {
  if (cover.open) return;
  warn(false);
  [title, document.title] = [document.title, "Signed out · TDAG Annotator"];
  document.body.append(cover);
  cover.showModal();
  document.body.classList.add("signed-out");
}

function show() {
  document.body.classList.remove("signed-out");
  document.title = title;
  cover.close();
  cover.remove();
  // Chromium gives a text field its focus back but not its caret, and it would take no typing.
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  focused?.blur();
  focused?.focus();
  touched = reported = Date.now();
}

/** @param {Event} event */
function noteInput(event) {
  tick(); // First, so that waking a laptop with a key does not count as having been there all along.
  if (cover.open) {
    event.stopImmediatePropagation(); // The hidden page must take no keys.
    if (event instanceof KeyboardEvent && event.key === "Escape") event.preventDefault();
    return;
  }
  touched = Date.now();
  if (!warning.isConnected) return;
  warn(false);
  void ask(true);
}

for (const type of ["pointermove", "pointerdown", "keydown", "input", "wheel"]) {
  addEventListener(type, noteInput, { capture: true, passive: type === "wheel" });
}
// A browser's own Back button or gesture can close a dialog.
cover.addEventListener("close", () => cover.isConnected && cover.showModal());
document.addEventListener("visibilitychange", () => {
  nextAsk = 0;
  tick();
});
setInterval(tick, TICK_MS);

export {};
