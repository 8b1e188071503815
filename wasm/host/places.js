// Where the reader is in a case. All of it is in the address, after the #, so that a link opens on it and Back returns to it:
// the id of a place, and then any settings, as in #finding-7?weight=high&q=kali&without=12. No browser sends that part to a host.

const FINDING_SETTINGS = ["weight", "host", "account", "technique", "author", "rule", "sort", "from"];

/** @type {Map<string, string>} The settings that each part of the page was last filled for. */
const filledFor = new Map();

/** The fingerprint of the case that the address is about. */
let addressedCase = "";

/** @type {Promise<unknown>} One change of place at a time. */
let moving = Promise.resolve();

function address() {
  const [place, ...settings] = location.hash.slice(1).split("?");
  return { place, settings: new URLSearchParams(settings.join("?")) };
}

/**
 * @param {string} place
 * @param {Record<string, string>} changes an empty one takes the setting away
 */
function addressWith(place, changes) {
  const { settings } = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value) settings.set(name, value);
    else settings.delete(name);
  }
  return `#${place}${String(settings) ? "?" : ""}${settings}`;
}

/**
 * @param {string} hash
 * @param {boolean} isNew whether Back returns from it
 */
function setAddress(hash, isNew) {
  try {
    if (isNew) history.replaceState({ top: scrollY }, "");
    history[isNew ? "pushState" : "replaceState"](null, "", hash);
  } catch {
    // A browser may refuse a page that does this too often.
    location.replace(hash);
  }
}

/** @param {Element | null | undefined} element */
function focusOn(element) {
  if (!(element instanceof HTMLElement)) return;
  const target = element instanceof HTMLDetailsElement ? (element.querySelector("summary") ?? element) : element;
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

/**
 * @param {string} id
 * @param {string} settings
 * @param {Examination} examination
 * @param {boolean} lacksPlace
 */
async function refill(id, settings, examination, lacksPlace = false) {
  if (!lacksPlace && settings === (filledFor.get(id) ?? "")) return false;
  filledFor.set(id, settings);
  return fill(field(id), examination);
}

/** @param {URLSearchParams} settings */
const forFindings = (settings) => String(new URLSearchParams([...settings].filter(([name]) => FINDING_SETTINGS.includes(name)).sort()));

/** Makes the page what its address says. */
async function obey() {
  if (!field("what-if")) return;
  const { place, settings } = address();
  const [, kind = "", digits] = /^([a-z]+)-(\d{1,9})$/.exec(place) ?? [];
  const [without, q, hit] = ["without", "q", "hit"].map((name) => settings.get(name) ?? "");

  await refill("what-if", without, { what: "exclude", text: without });

  const [finding, text] = [kind === "finding" ? Number(digits) : 0, forFindings(settings)];
  if ((await refill("finding-list", text, { what: "findings", text, number: finding }, finding > 0 && !field(place))) && finding) {
    // The module has turned to that finding, and has dropped any filters that hid it.
    const menus = Array.from(document.querySelectorAll("select"), (menu) => [menu.dataset.filter, menu.value]).filter(([name]) => name);
    const first = field("finding-count")?.dataset.first ?? "";
    if (address().place === place) setAddress(addressWith(place, { ...Object.fromEntries(menus), from: first === "1" ? "" : first }), false);
    filledFor.set("finding-list", forFindings(address().settings));
  }

  if (!isSearching) field("search").value = q;
  if (kind === "record") await refill("records", "", { what: "record", number: Number(digits) }, !field(place));
  else await refill("records", q && `${hit} ${q}`, { what: "search", text: q, number: Math.trunc(Number(hit)) || 1 });

  for (let button; kind && !field(place) && (button = document.querySelector(`button[data-list=${kind}]`)) instanceof HTMLElement; ) {
    if (!(await showMore(button))) break;
  }
  for (let fold = field(place)?.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
  if (kind === "finding") await fillFinding(Number(digits));
}

/** @param {() => void} [then] */
function move(then) {
  moving = moving.then(obey).then(then, then);
  return moving;
}

/** @param {string} id */
function arriveAt(id) {
  for (const element of document.querySelectorAll(".here")) element.classList.remove("here");
  field(id)?.classList.add("here");
  field(id)?.scrollIntoView();
  focusOn(field(id));
}

/**
 * Goes to a place, and keeps the settings. The search stays behind if the place is a record, which takes its room.
 * @param {string} place
 */
function visit(place) {
  const hash = addressWith(place, place.startsWith("record-") ? { q: "", hit: "" } : {});
  setAddress(hash, hash !== location.hash);
  return move(() => arriveAt(place));
}

/**
 * Changes settings, and stays put.
 * @param {Record<string, string>} changes
 * @param {string} place
 */
function adjust(changes, place = address().place) {
  setAddress(addressWith(place, changes), false);
  return move();
}

/**
 * Turns a page of a list.
 * @param {string} place
 * @param {Record<string, string>} changes
 * @param {string} top the id of the list's first line
 */
function turnTo(place, changes, top) {
  setAddress(addressWith(place, changes), true);
  return move(() => arriveAt(top));
}

/** Is called whenever the module has rendered the case anew. */
function resume() {
  const fingerprint = field("what-if")?.dataset.fingerprint;
  if (!fingerprint) return;
  // Numbers and searches that were about one case must not be applied to the next.
  if (addressedCase && addressedCase !== fingerprint) setAddress("#", false);
  const isFirst = !addressedCase;
  addressedCase = fingerprint;
  filledFor.clear();
  move(() => isFirst && address().place && arriveAt(address().place));
}

addEventListener("popstate", ({ state }) => {
  if (field("what-if")) move(() => (typeof state?.top === "number" ? scrollTo(0, state.top) : arriveAt(address().place)));
});
