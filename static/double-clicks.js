// A double-click sends a form once. Its second click can arrive after the next page has, and find another row's
// button under the pointer. So this is a classic script, which runs before anything can be clicked.

{
  const DOUBLE_CLICK_MS = 500;
  const DOUBLE_CLICK_PIXELS = 5;
  const STORAGE_KEY = "tdag.last-click";

  /** @param {MouseEvent} event */
  const isSecondClick = (event) => {
    const last = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
    const isNear = last && Math.hypot(event.clientX - last.x, event.clientY - last.y) <= DOUBLE_CLICK_PIXELS;
    return event.detail > 1 || (isNear && last.page !== performance.timeOrigin && Date.now() - last.time < DOUBLE_CLICK_MS);
  };

  /** @param {MouseEvent} event */
  const guard = (event) => {
    const control = event.target instanceof Element ? event.target.closest("button, a") : null;
    if (!control || event.detail === 0) return; // The keyboard has no double-click.
    const sendsForm = control instanceof HTMLButtonElement && control.type === "submit" && control.form?.method === "post";
    if ((sendsForm || control.matches("a.button")) && isSecondClick(event)) event.preventDefault();
    const click = { x: event.clientX, y: event.clientY, time: Date.now(), page: performance.timeOrigin };
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(click));
  };

  document.addEventListener("click", guard, { capture: true });

  // The Back button shows forms whose keys may be spent. Pressing one again there is a new request, not a repeat.
  addEventListener("pageshow", (event) => {
    const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    if (!event.persisted && visit?.type !== "back_forward") return;
    for (const key of document.querySelectorAll("input[name=idempotency_key]")) {
      key.after(Object.assign(document.createElement("input"), { type: "hidden", name: "shown_at", value: Date.now() }));
    }
  });
}
