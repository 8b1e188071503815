// Searches and filters the index. Rows are built as text, never as markup.

/**
 * @typedef {object} Row
 * @property {string} case
 * @property {string} incident
 * @property {string} [shown]
 * @property {string} date
 * @property {string} label
 * @property {boolean} [rejected]
 * @property {string} severity
 * @property {string} gate
 * @property {string[]} actions
 * @property {string[]} techniques
 * @property {number} records
 * @property {boolean} [synthetic]
 */

addEventListener("DOMContentLoaded", () => {
  const STEP = 100;
  const FILTERS = /** @type {const} */ (["label", "severity", "gate"]);

  /** @param {string} id */
  const control = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
  /** @param {string} text */
  const fold = (text) => text.toLowerCase().replaceAll("_", " ");

  /** @type {Row[]} */
  const rows = JSON.parse(control("rows").textContent ?? "");
  const labelNames = new Map(Array.from(control("label").querySelectorAll("option"), (o) => [o.value, o.dataset.name ?? ""]));
  /** @type {string[]} Made at the first search, so that a long list opens at once. */
  const texts = [];
  /** @type {(r: Row, i: number) => string} */
  const textOf = (r, i) => (texts[i] ??= fold([r.shown ?? r.incident, r.date, r.label, labelNames.get(r.label), ...r.actions, ...r.techniques].join("\n")));
  let limit = STEP;

  /** @param {Row} row */
  function tableRow(row) {
    const tr = document.createElement("tr");
    const link = document.createElement("a");
    link.href = `cases/${row.case}.html`;
    link.textContent = row.shown ?? row.incident;
    tr.insertCell().append(link, row.synthetic ? " (synthetic)" : "");
    for (const text of [row.date, labelNames.get(row.label) + (row.rejected ? " (rejected)" : ""), row.severity, row.gate, fold(row.actions.join(", ")), row.records]) {
      tr.insertCell().textContent = String(text);
    }
    return tr;
  }

  function show() {
    const query = fold(control("search").value).trim();
    const words = query.split(/\s+/).filter(Boolean);
    const chosen = FILTERS.map((name) => control(name).value);
    // A few digits would match random case keys, so a key needs six.
    const matches = rows.filter((row, i) =>
      FILTERS.every((name, j) => !chosen[j] || chosen[j] === row[name]) &&
      words.every((word) => textOf(row, i).includes(word) || (word.length >= 6 && row.case.startsWith(word))));
    const exact = query ? matches.findIndex((row) => fold(row.shown ?? row.incident) === query) : -1;
    if (exact > 0) matches.unshift(...matches.splice(exact, 1));
    document.querySelector("#finder tbody")?.replaceChildren(...matches.slice(0, limit).map(tableRow));
    const count = (/** @type {number} */ n) => n.toLocaleString("en");
    control("count").textContent = `${count(matches.length)} of ${count(rows.length)} match` + (matches.length > limit ? `; the first ${count(limit)} are shown.` : ".");
    control("more").hidden = matches.length <= limit;
  }

  control("finder").addEventListener("input", () => {
    limit = STEP;
    show();
  });
  control("more").addEventListener("click", () => {
    limit += 5 * STEP;
    show();
  });
  control("finder").hidden = false;
  // Coming back from a case, the browser restores the controls only by then.
  addEventListener("pageshow", show);
  show();
});
