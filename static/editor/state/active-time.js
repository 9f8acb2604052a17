/** Counting the time spent at work: the tab is in view, and was touched within the last minute. */

/** @import {Workspace} from "./workspace.js" */

const IDLE_AFTER_MS = 60_000;
const REPORT_SECONDS = 30;

/**
 * @param {Workspace} workspace
 * @returns {() => Promise<void>} Reports at once what has been counted.
 */
export function countActiveTime(workspace) {
  let [touched, unreported] = [performance.now(), 0];
  const report = async () => {
    const seconds = Math.min(unreported, 10 * REPORT_SECONDS);
    if (!seconds) return;
    unreported -= seconds;
    const { ok } = await workspace.server.post("active_time", { seconds }, { keepalive: true });
    if (!ok) unreported += seconds;
  };
  for (const type of ["pointermove", "pointerdown", "keydown", "wheel"]) {
    addEventListener(type, () => (touched = performance.now()), { passive: true });
  }
  setInterval(() => {
    if (!workspace.editable || document.hidden || performance.now() - touched > IDLE_AFTER_MS) return;
    unreported += 1;
    if (unreported % REPORT_SECONDS === 0) void report();
  }, 1000);
  document.addEventListener("visibilitychange", () => document.hidden && void report());
  return report;
}
