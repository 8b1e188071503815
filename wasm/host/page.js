// What a case's page and verify.html share: showing an answer, and taking a dropped file.

// Counts checks and inquiries, so that the answer to an outdated one is dropped.
let latestCheck = 0;

/** @param {string} state */
function setState(state) {
  document.documentElement.dataset.result = state;
}

/** @type {Node[]} What a case's page keeps when it shows an answer, so that a copy saved from it can check again. */
const kept = [];

/**
 * Puts the module's rendering in verify.html's #result, or else in place of the whole page.
 * @param {Answer} answer
 * @returns {boolean} false if it has none
 */
function show({ state, title, html }) {
  if (!state || !html) return false;
  if (IS_READER) {
    field("result").replaceChildren(...whileLive(html));
  } else {
    const { head, body, documentElement } = document;
    // What is kept is not moved, since a browser would parse a style again.
    for (const node of [...documentElement.childNodes, ...body.childNodes]) if (node !== head && node !== body && !kept.includes(node)) node.remove();
    for (const name of body.getAttributeNames()) body.removeAttribute(name);
    body.prepend(...whileLive(html));
    document.title = title ?? "";
  }
  setState(state);
  resume();
  return true;
}

// A saved copy starts with the state that it was saved in.
setState("not-checked");

/**
 * Gives a dropped file to a field, as if it had been chosen there. Of several, it gives none.
 * @param {(target: Element | undefined) => HTMLInputElement | null} fieldFor
 * @param {(input: HTMLInputElement) => void} onSeveral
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
    if (files.length > 1) onSeveral(input);
  });
}
