// Cross-examination. The module derives and renders everything; this only asks it, and puts the answer in place.

const SLICE = 8 * 1024 * 1024;

/** @type {WeakMap<Element, Examination>} The last thing asked for each place, so that an outdated answer is dropped. */
const wanted = new WeakMap();

/**
 * @param {Element | null | undefined} place
 * @param {Examination} examination
 * @param {Blob} [file]
 * @returns {Promise<boolean>} false if the answer came too late
 */
async function fill(place, examination, file) {
  if (!place) return false;
  wanted.set(place, examination);
  const { html = "", error, excluded = [], lost = [] } = await ask({ examine: examination }, file);
  if (wanted.get(place) !== examination || !place.isConnected) return false;
  if (error) {
    place.textContent = `That could not be done: ${error}.`;
    return true;
  }
  place.innerHTML = html;
  for (const button of document.querySelectorAll(".record [data-exclude]")) {
    button.ariaPressed = String(excluded.includes(Number(button.getAttribute("data-exclude"))));
  }
  for (const finding of document.querySelectorAll(".lost")) finding.classList.remove("lost");
  for (const n of lost) field(`finding-${n}`)?.classList.add("lost");
  return true;
}

/** @param {number} number */
async function fillFinding(number) {
  const place = field(`finding-${number}`)?.querySelector(".quoted");
  if (!place?.hasChildNodes()) await fill(place, { what: "finding", number });
}

/**
 * Puts the next items of a list in the place of its button. They stay off paper, which has the list as it first was.
 * @param {HTMLElement} button
 * @returns {Promise<Element | undefined>} the first of them
 */
async function showMore(button) {
  const holder = button.closest(".more");
  const { html } = await ask({ examine: { what: "more", text: button.dataset.list, number: Number(button.dataset.more) } });
  if (!html || !holder?.isConnected) return undefined;
  const items = Array.from(Object.assign(document.createElement("template"), { innerHTML: html }).content.children);
  for (const item of items) item.classList.add("control");
  holder.replaceWith(...items);
  return items[0];
}

/** @type {Record<string, (number: number, control: HTMLElement) => unknown>} By a control's data attribute. */
const CONTROLS = {
  finding: fillFinding,
  text: (number, summary) => fill(summary.nextElementSibling, { what: "text", number }),
  step: (number, summary) => fill(summary.nextElementSibling, { what: "step", number }),
  more: async (_, button) => focusOn(await showMore(button)),
  async whole(number, button) {
    const values = button.closest(".values");
    if (await fill(values, { what: "whole", number })) focusOn(values);
  },
  exclude(number) {
    const excluded = new Set(address().settings.get("without")?.split(","));
    if (!excluded.delete(String(number))) excluded.add(String(number));
    return adjust({ without: number ? [...excluded].join(",") : "" });
  },
  hit: (number) => turnTo("evidence", { hit: String(number) }, "hits"),
  page: (number) => visit(`record-${number}`),
  from: (number) => turnTo("findings", { from: String(number) }, "finding-count"),
  break(_, button) {
    const what = `break-${button.dataset.break}`;
    field("broken").textContent = "Checking the altered copy…";
    return fill(field("broken"), { what, number: Math.trunc(Number(field(what).value)) });
  },
};

/** @param {MouseEvent} event */
function press(event) {
  const control = event.target instanceof Element ? event.target.closest("a, button, summary") : null;
  // Until the module has rendered the case, links are plain links.
  if (!control || !field("what-if")) return;
  const target = control.getAttribute("href");
  if (target?.startsWith("#") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    visit(target.slice(1));
  }
  for (const [name, act] of Object.entries(CONTROLS)) {
    if (control instanceof HTMLElement && name in control.dataset) act(Number(control.dataset[name]), control);
  }
}

let isSearching = false;

// One search at a time, so that quick typing does not queue one for each letter.
async function search() {
  if (isSearching) return;
  isSearching = true;
  for (let q; field("search") && q !== field("search").value; ) {
    q = field("search").value;
    await adjust({ q, hit: "" }, "evidence");
  }
  isSearching = false;
}

/** @param {HTMLSelectElement} menu */
async function filter(menu) {
  await adjust({ [menu.dataset.filter ?? ""]: menu.value, from: "" }, "findings");
  field(menu.id)?.focus({ preventScroll: true });
}

/** @param {HTMLInputElement} box */
function chooseAppendix(box) {
  if (box.checked && !field("appendix")?.hasChildNodes()) fill(field("appendix"), { what: "appendix" });
}

/** @type {File | undefined} */
let beingHashed;

/** @param {File} file */
async function matchOriginal(file) {
  const [result, progress] = [field("original-result"), field("hashing")];
  const isWanted = () => beingHashed === file && result.isConnected;
  beingHashed = file;
  progress.hidden = false;
  for (let at = 0; isWanted() && (at === 0 || at < file.size); at += SLICE) {
    progress.value = String(at / (file.size || 1));
    if (at % (8 * SLICE) === 0) result.textContent = `Reading: ${Math.floor((100 * at) / (file.size || 1))}%`;
    const { error } = await ask({ examine: { what: "hash", number: at / SLICE } }, file.slice(at, at + SLICE));
    if (error && isWanted()) {
      result.textContent = `The file could not be read: ${error}.`;
      beingHashed = undefined;
    }
  }
  if (isWanted()) await fill(result, { what: "original", text: file.name });
  progress.hidden = !beingHashed || beingHashed === file;
}

/** @param {HTMLInputElement} input */
const resultOf = (input) => field(input.id === "original" ? "original-result" : "other-result");

/** @param {HTMLInputElement} input */
function askForOne(input) {
  resultOf(input).textContent = "Nothing was compared. Drop one file at a time.";
}

/** @param {Event} event */
function take({ target }) {
  if (target === field("search")) search();
  if (target instanceof HTMLSelectElement && target.dataset.filter) filter(target);
  if (target === field("appendix-wanted")) chooseAppendix(field("appendix-wanted"));
  if (!(target instanceof HTMLInputElement) || !["original", "other-copy"].includes(target.id)) return;
  const [file, result] = [target.files?.[0], resultOf(target)];
  // No answer about an earlier file may stand, or still arrive.
  wanted.delete(result);
  result.replaceChildren();
  // Otherwise the same file, changed and chosen again, would be no input to a browser.
  target.value = "";
  if (target.id === "original") {
    beingHashed = undefined;
    if (file) matchOriginal(file);
  } else if (file) {
    result.textContent = file.size > LARGEST_FILE ? "That file is larger than this page’s limit of 1 GiB." : "Checking…";
    if (file.size <= LARGEST_FILE) fill(result, { what: "other-copy", text: file.name }, file);
  }
}

/** @type {HTMLDetailsElement[]} */
let openedForPaper = [];

document.addEventListener("click", press);
document.addEventListener("input", take);
addEventListener("beforeprint", () => {
  openedForPaper = Array.from(document.querySelectorAll("details")).filter((details) => !details.open);
  for (const details of openedForPaper) details.open = true;
});
addEventListener("afterprint", () => openedForPaper.forEach((details) => (details.open = false)));
