// The file chooser: takes dropped files, and refuses too large an upload before it is sent.

const input = /** @type {HTMLInputElement} */ (document.getElementById("files"));
const zone = /** @type {HTMLElement} */ (input.closest(".drop"));

function checkSize() {
  const files = [...(input.files ?? [])];
  const megabytes = files.reduce((sum, file) => sum + file.size, 0) / 2 ** 20;
  let fault = "";
  if (files.length > Number(input.dataset.files)) fault = `That is more than ${input.dataset.files} files. Zip them.`;
  if (megabytes > Number(input.dataset.megabytes)) fault = `That is more than ${input.dataset.megabytes} MB. Send it in parts.`;
  input.setCustomValidity(fault);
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
