// An import takes the files as they were last read, so it waits while a changed option has not been applied.

const options = /** @type {HTMLFormElement} */ (document.getElementById("options"));

options.addEventListener("change", () => {
  document.getElementById("import")?.toggleAttribute("disabled", true);
  document.getElementById("read-again")?.classList.add("primary");
  document.getElementById("unread")?.replaceChildren("You changed how the files are read. Press Read again first.");
});

export {};
