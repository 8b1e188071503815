// What a case's page and verify.html share: showing an answer, and taking a dropped file.

// Counts checks and inquiries, so that the answer to an outdated one is dropped.
let latestCheck = 0;

/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {string} state */
function setState(state) {
  document.documentElement.dataset.result = state;
}

/**
 * Puts the module's rendering in verify.html's #result, or else in place of the whole page.
 * @param {Answer} answer
 * @returns {boolean} false if it has none
 */
function show({ state, title, html }) {
  if (!state || !html) return false;
  if (IS_READER) {
    field("result").innerHTML = html;
  } else {
    const body = document.createElement("body");
    body.innerHTML = html;
    // The head stays in place, or its style would be read again.
    for (const node of Array.from(document.documentElement.childNodes)) if (node !== document.head) node.remove();
    document.documentElement.append(body);
    document.title = title ?? "";
  }
  setState(state);
  return true;
}

/**
 * Gives a dropped file to a field, as if it had been chosen there. Of several, it gives none.
 * @param {(target: Element | undefined) => HTMLInputElement | null} fieldFor
 * @param {() => void} [onSeveral]
 */
function takeDrops(fieldFor, onSeveral) {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const files = Array.from(event.dataTransfer?.files ?? []);
    if (files.length === 0) return;
    event.preventDefault();
    const input = fieldFor(event.target instanceof Element ? event.target : undefined);
    if (!input) return;
    const one = new DataTransfer();
    if (files.length === 1) one.items.add(files[0]);
    input.files = one.files;
    input.scrollIntoView({ block: "nearest" });
    input.dispatchEvent(new Event("input", { bubbles: true }));
    if (files.length > 1) onSeveral?.();
  });
}
