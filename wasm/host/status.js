// What every page needs to show a verdict.

/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @param {string} heading
 * @param {string} text
 */
function statusBox(heading, text) {
  const status = document.createElement("div");
  status.className = "status";
  status.role = "status";
  for (const words of [heading, text]) status.appendChild(document.createElement("p")).textContent = words;
  return status;
}

/**
 * A browser saves a page as it stands on the screen, verdict and all. So an answer is
 * seen only beside a box whose state no saved file can hold, and a saved file says why.
 * @param {string} html
 */
function whileLive(html) {
  const live = Object.assign(document.createElement("input"), { id: "live", type: "checkbox", hidden: true, indeterminate: true });
  const checked = Object.assign(document.createElement("div"), { id: "checked", hidden: true, innerHTML: html });
  const saved = statusBox("NOT CHECKED", "A browser saved this file from the screen, and no check has run in it, so the case is not shown. " +
    "Open the file that you were given, or the page that this was saved from. To keep a case, keep that file or its bundle.");
  return [live, checked, Object.assign(saved, { id: "saved" })];
}
