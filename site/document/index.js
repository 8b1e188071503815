// Searches, filters and sorts the index. Rows are built as text, never as markup.

/**
 * @typedef {object} Row
 * @property {string} case
 * @property {string} title
 * @property {string} name
 * @property {number} revision
 * @property {string} [host]
 * @property {string} [account]
 * @property {string} [began]
 * @property {string} label
 * @property {string[]} [notes]
 * @property {string} severity
 * @property {string} decision
 * @property {{by?: string, at: string}} [review]
 * @property {number} read
 * @property {number} urgency
 * @property {string[]} [actions]
 * @property {string[]} [techniques]
 */

/**
 * Where a reader was when they left.
 * @typedef {{view: string, limit: number, top: number, opened: string}} Place
 */

addEventListener("DOMContentLoaded", () => {
  const STEP = 100;
  const FILTERS = /** @type {const} */ (["decision", "label", "severity"]);

  /** @param {string} id */
  const control = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
  /** @param {string} selector */
  const controls = (selector) => /** @type {HTMLInputElement[]} */ (Array.from(document.querySelectorAll(selector)));
  /** @param {string} text */
  const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll("_", " ");
  /** @param {number} n */
  const count = (n) => n.toLocaleString("en");

  /** @type {Row[]} In the order of their incidents' ids. */
  const rows = JSON.parse(control("rows").textContent ?? "");
  /** @type {Map<string, string>} Each technique's id and name, by its id. */
  const techniques = new Map(JSON.parse(control("techniques").textContent ?? "").map((/** @type {string} */ text) => [text.split(" ", 1)[0], text]));
  const names = new Map(controls("#finder [data-name]").map((c) => [c.value, c.dataset.name ?? ""]));
  const isPublic = controls("[data-public]").length > 0;

  /** @param {string} id of a list whose options are in order */
  const byOption = (id) => {
    const values = controls(`#${id} option`).map((option) => option.value);
    return (/** @type {string} */ value) => values.indexOf(value);
  };
  /**
   * Collating is slow, so each text is ranked once. An absent one has no rank.
   * @param {(row: Row) => string | undefined} of
   */
  function byText(of) {
    const ranks = new Map([...new Set(rows.map(of))].filter((text) => text !== undefined).sort(new Intl.Collator("en", { numeric: true }).compare).map((text, i) => [text, i]));
    return rows.map((row) => ranks.get(of(row) ?? ""));
  }
  const [labelRank, severityRank] = [byOption("label"), byOption("severity")];

  /** @type {Record<string, {keys: () => (number | string | undefined)[], falls?: boolean, words: [string, string]}>} */
  const SORTS = {
    urgency: { keys: () => rows.map((r) => r.urgency), falls: true, words: ["the most urgent first", "the least urgent first"] },
    title: { keys: () => byText((r) => r.title), words: ["by title", "by title, from the end"] },
    name: { keys: () => rows.map((r, i) => (isPublic ? r.case : i)), words: ["by id", "by id, from the end"] },
    host: { keys: () => byText((r) => r.host), words: ["by host", "by host, from the end"] },
    began: { keys: () => rows.map((r) => r.began), falls: true, words: ["the newest first", "the oldest first"] },
    label: { keys: () => rows.map((r) => labelRank(r.label)), words: ["by conclusion", "by conclusion, from the end"] },
    severity: { keys: () => rows.map((r) => -severityRank(r.severity)), falls: true, words: ["the gravest first", "the least grave first"] },
    read: { keys: () => rows.map((r) => r.read), falls: true, words: ["the largest first", "the smallest first"] },
  };
  /** @type {Map<string, number[]>} */
  const orders = new Map();
  let [sort, isReversed, limit] = ["urgency", false, STEP];

  /** @type {(a: number | string, b: number | string) => number} */
  const compare = (a, b) => (a < b ? -1 : Number(a > b));
  const isFalling = () => Boolean(SORTS[sort].falls) !== isReversed;

  /** The rows' numbers. Ties go to the most urgent and then the newest, and a row with no value comes last either way. */
  function order() {
    const [name, sign] = [sort + isReversed, isFalling() ? -1 : 1];
    if (!orders.has(name)) {
      const keys = SORTS[sort].keys();
      orders.set(name, rows.map((_, i) => i).sort((i, j) => {
        const [a, b] = [keys[i], keys[j]];
        const by = a === undefined || b === undefined ? Number(a === undefined) - Number(b === undefined) : sign * compare(a, b);
        return by || rows[j].urgency - rows[i].urgency || compare(rows[j].began ?? "", rows[i].began ?? "") || i - j;
      }));
    }
    return orders.get(name) ?? [];
  }

  /** @type {string[]} Made at the first search, so that a long list opens at once. */
  const texts = [];
  /** @param {Row} r */
  const techniquesOf = (r) => (r.techniques ?? []).map((id) => techniques.get(id) ?? id);
  /** @type {(r: Row, i: number) => string} */
  const textOf = (r, i) => (texts[i] ??= fold([
    r.title, r.name, r.host, r.account, r.began, r.label, names.get(r.label), r.severity, r.review?.by, r.notes, r.actions, techniquesOf(r),
  ].join("\n")));

  /**
   * As staticRow in index.go, and with the techniques that a search found it by.
   * @param {Row} row
   * @param {string[]} words
   */
  function tableRow(row, words) {
    const tr = Object.assign(document.createElement("tr"), { className: `is-${row.decision} is-${row.severity}` });
    /** @type {(tag: string, text?: string) => HTMLElement | ""} */
    const element = (tag, text) => (text ? Object.assign(document.createElement(tag), { textContent: text }) : "");
    /** @type {(main: Node | string, ...lesser: (string | undefined)[]) => void} */
    const cell = (main, ...lesser) => tr.insertCell().append(...[main, ...lesser.map((text) => element("small", text))].filter(Boolean));
    const sought = words.filter((word) => word.length > 3 && !fold(row.title).includes(word));
    const [day, ...hour] = (row.began ?? "").split(" ");
    cell(Object.assign(document.createElement("a"), { href: `cases/${row.case}.html`, textContent: row.title }),
      techniquesOf(row).filter((text) => sought.some((word) => fold(text).includes(word))).join(", "));
    cell(element("span", row.name), `revision ${row.revision}`);
    if (!isPublic) cell(element("span", row.host), row.account);
    cell(element("span", day || "no date"), hour.join(" "));
    cell(names.get(row.label) ?? "", ...(row.notes ?? []), row.actions?.join(", ").replaceAll("_", " "));
    cell(element("i", row.severity));
    cell(element("b", names.get(row.decision)), row.review?.by, row.review?.at.split("T")[0]);
    cell(count(row.read));
    return tr;
  }

  /** @param {typeof FILTERS[number]} name */
  const chosen = (name) => (name === "decision" ? controls("#views :checked")[0] : control(name)).value;

  function show() {
    const query = fold(control("search").value).trim();
    const words = Array.from(query.matchAll(/"([^"]+)"?|[^\s"]+/g), (match) => match[1] ?? match[0]);
    const filters = FILTERS.map((name) => /** @type {const} */ ([name, chosen(name)])).filter(([, value]) => value);
    // A few digits would match random case keys, so a key needs six.
    const found = words.length === 0 ? order() : order().filter((i) =>
      words.every((word) => textOf(rows[i], i).includes(word) || (word.length >= 6 && rows[i].case.startsWith(word))));
    const matches = found.filter((i) => filters.every(([name, value]) => rows[i][name] === value)).map((i) => rows[i]);
    const exact = query ? matches.findIndex((row) => row.name.length === query.length && fold(row.name) === query) : -1;
    if (exact > 0) matches.unshift(...matches.splice(exact, 1));
    document.querySelector("#finder tbody")?.replaceChildren(...matches.slice(0, limit).map((row) => tableRow(row, words)));
    let said = `${count(matches.length)} of ${count(rows.length)} match`;
    if (matches.length > 0) said += `, ${SORTS[sort].words[Number(isReversed)]}${matches.length > limit ? `; ${count(limit)} are shown` : ""}.`;
    else if (words.length === 0) said += ".";
    else said += found.length > 0 ? `. Without the filters, the search finds ${count(found.length)}.` : ". A case must have every word. Its records are searched on its own page.";
    control("count").textContent = said;
    control("more").hidden = matches.length <= limit;
    for (const { value, parentElement } of controls("#finder th button")) {
      if (value === sort) parentElement?.setAttribute("aria-sort", isFalling() ? "descending" : "ascending");
      else parentElement?.removeAttribute("aria-sort");
    }
  }

  /** The view as a URL's fragment, which a browser sends to no host. */
  function view() {
    const pairs = [["search", control("search").value], ...FILTERS.map((name) => [name, chosen(name)]),
      ["sort", sort === "urgency" && !isReversed ? "" : (isReversed ? "-" : "") + sort]];
    return new URLSearchParams(pairs.filter(([, value]) => value)).toString();
  }

  /** @param {string} fragment whose unknown values count as none */
  function setView(fragment) {
    const asked = new URLSearchParams(fragment);
    control("search").value = asked.get("search") ?? "";
    const views = controls("#views input");
    (views.find((input) => input.value === asked.get("decision")) ?? views[0]).checked = true;
    for (const id of ["label", "severity"]) control(id).value = controls(`#${id} option`).find((option) => option.value === asked.get(id))?.value ?? "";
    const [, minus = "", key = ""] = /^(-?)(\w+)$/.exec(asked.get("sort") ?? "") ?? [];
    [sort, isReversed] = Object.hasOwn(SORTS, key) ? [key, minus !== ""] : ["urgency", false];
  }

  /**
   * A browser may forbid storage, and Safari limits how often a URL changes. Neither may stop the list.
   * @template T
   * @param {() => T} act
   */
  function ifAllowed(act) {
    try {
      return act();
    } catch {
      return undefined;
    }
  }

  /** @param {Place | null} place */
  const record = (place) => ifAllowed(() => history.replaceState(place, "", location.href.split("#")[0] + (view() && `#${view()}`)));

  function changed() {
    limit = STEP;
    show();
    record(null);
  }

  // Back finds the place in the history. A case's link to "All cases" finds it in the tab's storage.
  const LEFT = `exhibit-index ${location.pathname.replace(/index\.html$/, "")}`;

  function arrive() {
    /** @type {Place | null} */
    const left = ifAllowed(() => JSON.parse(sessionStorage.getItem(LEFT) ?? "null"));
    ifAllowed(() => sessionStorage.removeItem(LEFT));
    /** @type {Place | null} */
    const place = history.state ?? (location.hash ? null : left);
    setView(place?.view ?? location.hash.slice(1));
    limit = place?.limit ?? STEP;
    show();
    if (!place) return;
    record(place);
    controls("#finder tbody a").find((link) => link.getAttribute("href") === place.opened)?.focus({ preventScroll: true });
    scrollTo(0, place.top);
  }

  control("finder").addEventListener("input", changed);
  control("finder").addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement) {
      const place = { view: view(), limit, top: scrollY, opened: target.getAttribute("href") ?? "" };
      record(place);
      ifAllowed(() => sessionStorage.setItem(LEFT, JSON.stringify(place)));
    } else if (target === control("more")) {
      const first = limit;
      limit += 5 * STEP;
      show();
      controls("#finder tbody a")[first]?.focus();
    } else if (target instanceof HTMLButtonElement) {
      [sort, isReversed] = [target.value, target.value === sort && !isReversed];
      changed();
    }
  });
  // A text that was cut to its column can be read whole by pointing at it.
  control("finder").addEventListener("mouseover", ({ target }) => {
    if (target instanceof HTMLElement && target.matches("td > *") && target.scrollHeight > target.clientHeight + 1) target.title = target.textContent ?? "";
  });
  addEventListener("hashchange", arrive);
  control("finder").hidden = false;
  arrive();
  addEventListener("pageshow", ({ persisted }) => persisted && ifAllowed(() => sessionStorage.removeItem(LEFT)));
});
