/** Keeps a page of jobs up to date for as long as the server marks it active. */

const PAUSE_MS = 700;

/** @returns {Promise<HTMLElement | null | undefined>} The live part as it is now; undefined if there was no answer. */
async function fetchLivePart() {
  const response = await fetch(location.href, { headers: { Background: "yes" } }).catch(() => undefined);
  if (!response || response.status >= 500) return undefined;
  return new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
}

/** @param {HTMLElement} part What a person would notice, so without the form token that differs each time. */
function visible(part) {
  return `${part.textContent}${[...part.querySelectorAll("progress")].map((bar) => bar.value)}`;
}

const live = document.getElementById("live");
while (live?.hasAttribute("data-active")) {
  await new Promise((resolve) => setTimeout(resolve, Number(live.dataset.pause ?? PAUSE_MS)));
  const fresh = document.hidden ? undefined : await fetchLivePart();
  if (fresh === undefined) continue;
  if (fresh === null) {
    location.reload(); // Signed out, or the job is gone: the page itself says which.
    break;
  }
  live.toggleAttribute("data-active", fresh.hasAttribute("data-active"));
  if (visible(fresh) !== visible(live)) live.replaceChildren(...fresh.childNodes);
}

export {};
