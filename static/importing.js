// The file chooser: takes chosen or dropped files and folders, and refuses too large an upload before it is sent.

/** @typedef {{file: File, path: string}} Chosen */

/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const [input, folder, paths, chooseFolder] = ["files", "folder", "paths", "choose-folder"].map(field);
const zone = /** @type {HTMLElement} */ (input.closest(".drop"));

/** Hidden files and folders, such as .git, may be many, and the server would ignore them. @param {string} path */
const isHidden = (path) => path.includes("/.");

/** @param {Chosen[]} chosen A form sends only each file's own name, so the paths go in a field beside them. */
function take(chosen) {
  const kept = chosen.filter(({ path }) => !isHidden(path));
  const list = new DataTransfer();
  for (const { file } of kept) list.items.add(file);
  input.files = list.files;
  const folders = new Set(kept.filter(({ path }) => path.includes("/")).map(({ path }) => path.split("/")[0]));
  paths.value = folders.size ? JSON.stringify(kept.map(({ path }) => path)) : "";
  field("chosen").textContent = folders.size ? `Chosen: ${[...folders].join(", ")}` : "";

  const megabytes = kept.reduce((sum, { file }) => sum + file.size, 0) / 2 ** 20;
  let fault = "";
  if (kept.length > Number(input.dataset.files)) fault = `That is more than ${input.dataset.files} files. Zip them.`;
  if (megabytes > Number(input.dataset.megabytes)) fault = `That is more than ${input.dataset.megabytes} MB. Send it in parts.`;
  input.setCustomValidity(fault);
  if (fault) input.reportValidity();
}

/** @param {HTMLInputElement} chooser */
function takeFrom(chooser) {
  take([...(chooser.files ?? [])].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Chosen[]>} The file, or every file in the folder.
 */
async function filesIn(entry) {
  const path = entry.fullPath.slice(1);
  if (isHidden(path)) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ file, path }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    // A reader gives a folder's entries a batch at a time.
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found;
    found.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

input.addEventListener("change", () => takeFrom(input));
folder.addEventListener("change", () => {
  takeFrom(folder);
  folder.value = "";
});
chooseFolder.hidden = false;
chooseFolder.addEventListener("click", () => folder.click());
zone.addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
zone.addEventListener("dragleave", () => zone.classList.remove("over"));
zone.addEventListener("drop", async (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  const dropped = [...(event.dataTransfer?.items ?? [])].flatMap((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? [filesIn(entry)] : file ? [Promise.resolve([{ file, path: file.name }])] : [];
  });
  try {
    if (dropped.length) take((await Promise.all(dropped)).flat());
  } catch {
    take([]);
    field("chosen").textContent = "Some of that could not be read. Choose it with the buttons, or zip it.";
  }
});

export {};
