// The file chooser: takes dropped files, and refuses too large an upload before it is sent.

const input = /** @type {HTMLInputElement} */ (document.getElementById("files"));
const zone = /** @type {HTMLElement} */ (input.closest(".drop"));

function checkSize() {
  const limit = Number(input.dataset.limit);
  const size = [...(input.files ?? [])].reduce((sum, file) => sum + file.size, 0);
  input.setCustomValidity(size > limit ? `That is more than ${limit / 2 ** 20} MB. Send it in parts.` : "");
  input.reportValidity();
}

input.addEventListener("change", checkSize);
zone.addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
zone.addEventListener("dragleave", () => zone.classList.remove("over"));
zone.addEventListener("drop", (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  if (!event.dataTransfer?.files.length) return;
  input.files = event.dataTransfer.files;
  if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    input.setCustomValidity("That is a folder. Zip it first, or choose the files in it.");
    input.reportValidity();
  } else {
    checkSize();
  }
});
