// Readies a one-time link or token for copying.

const field = /** @type {HTMLInputElement} */ (document.getElementById("secret"));
const button = /** @type {HTMLButtonElement} */ (document.getElementById("copy-secret"));

field.addEventListener("focus", () => field.select());
field.focus();

// Browsers offer the clipboard over HTTPS and on localhost only.
button.hidden = !navigator.clipboard;
button.addEventListener("click", async () => {
  await navigator.clipboard.writeText(field.value);
  button.textContent = "Copied";
});
