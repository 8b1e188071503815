// An examiner's draft of a file for "exhibit examine". It lives in its form alone: it is in no storage, it never
// reaches the check, and the module is asked only to cut a quote from a record. Evidence is set as text, never as markup.

const DRAFT_PANEL = `
<header>
  <h2 id="draft-heading" tabindex="-1">Draft: not sealed</h2>
  <div class="bar"><button type="button" id="draft-download">Download the work file</button><button type="button" id="draft-hide">Hide</button></div>
  <p id="draft-said" role="status"></p>
</header>
<p class="quiet">Nothing here changes the case, and it is gone once the page is closed. Escape takes you back to your place in the case.</p>
<form>
  <label>Title<input type="text" name="title" maxlength="200"></label>
  <label>Summary, in Markdown<textarea name="summary" rows="3"></textarea></label>
  <label>Conclusion<select name="label">
    <option value="">As the findings give</option><option value="TruePositive">True positive</option><option value="BenignPositive">Benign positive</option>
    <option value="FalsePositive">False positive</option><option value="Inconclusive">Inconclusive</option>
  </select></label>
  <label hidden>Your reasons for it<textarea name="reasons" rows="2"></textarea></label>
  <h3>Your findings</h3>
  <p class="quiet">Press “Quote” beside a value in a <a href="#evidence">record</a>. For a piece of a long one, select it first, or shorten it here.</p>
  <div id="draft-findings"></div>
  <button type="button" id="draft-add">Start another finding</button>
  <h3>Your disputes</h3>
  <p class="quiet">Open a <a href="#findings">finding</a>, and press “Dispute”.</p>
  <div id="draft-rulings"></div>
</form>
<h3>To seal it</h3>
<p>Run this on the case’s file. It checks each quote again, and makes the next revision.</p>
<p><code id="draft-command"></code></p>`;

const DRAFT_FINDING = `
<legend>New finding</legend>
<label>What it shows<textarea name="statement" rows="2" required></textarea></label>
<ul></ul>
<label>Severity<select name="severity"><option>critical<option>high<option selected>medium<option>low<option>informational</select></label>
<label>ATT&amp;CK techniques, if any<input type="text" name="techniques" placeholder="T1543.003, T1078" pattern="[ ,]*([Tt]\\d{4}(\\.\\d{3})?([ ,]+|$))*"></label>
<button type="button" class="draft-remove">Remove this finding</button>`;

const DRAFT_QUOTE = `<label><bdi></bdi><input type="text" spellcheck="false" autocomplete="off"></label><button type="button" class="draft-remove">Remove</button><small role="status"></small>`;

const DRAFT_RULING = `
<legend></legend><p class="quiet"></p>
<label>Your reason<textarea name="reason" rows="2" required></textarea></label>
<button type="button" class="draft-remove">Remove this</button>`;

/** @type {HTMLElement | undefined} Made when it is first opened. */
let draft;

/** @type {HTMLElement | undefined} The control in the case that was last pressed. */
let draftedFrom;

/** @type {Promise<unknown>} The quotes that are still being looked up. */
let quoting = Promise.resolve();

let lastDownloaded = "";

/**
 * @param {string} tag
 * @param {string} html one of the constants above
 */
const fromTemplate = (tag, html) => Object.assign(document.createElement(tag), { innerHTML: html });

/**
 * @param {string} selector
 * @param {Element | undefined} within
 */
const allInDraft = (selector, within = draft) => /** @type {HTMLInputElement[]} */ (Array.from(within?.querySelectorAll(selector) ?? []));

/**
 * @param {string} selector
 * @param {Element} [within]
 */
const inDraft = (selector, within) => allInDraft(selector, within)[0];

/** @param {string} text */
function sayInDraft(text) {
  inDraft("#draft-said").textContent = text;
}

/** @param {string} text the examiner's own. JSON leaves some characters as they are that YAML would refuse, or take for a line's end. */
const asYAML = (text) => JSON.stringify(text.replace(/\p{Cs}/gu, "\ufffd"))
  .replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** The lines of the work, which are none while the draft is empty. */
function draftedLines() {
  /** @type {(name: string, within?: Element) => string} */
  const typed = (name, within) => inDraft(`[name=${name}]`, within).value.trim();
  const lines = ["title", "summary", "label", ...(typed("label") ? ["reasons"] : [])].filter((name) => typed(name)).map((name) => `${name}: ${asYAML(typed(name))}`);
  /** @type {(key: string, items: string[]) => unknown} */
  const list = (key, items) => items.length > 0 && lines.push(`${key}:`, ...items);
  list("findings", allInDraft("#draft-findings fieldset").flatMap((finding) => [
    `  - statement: ${asYAML(typed("statement", finding))}`,
    `    severity: ${typed("severity", finding)}`,
    `    techniques: [${typed("techniques", finding).toUpperCase().split(/[ ,]+/).filter(Boolean).map(asYAML).join(", ")}]`,
    "    quotes:", ...allInDraft("li", finding).map((quote) => `      - ${quote.dataset.yaml}`),
  ]));
  for (const key of ["refute", "uphold"]) {
    list(key, allInDraft(`[data-ruling=${key}]`).map((ruling) => `  - {finding: ${ruling.dataset.number}, reason: ${asYAML(typed("reason", ruling))}}`));
  }
  return lines;
}

function draftedCase() {
  const { case: key = "", revision = "" } = field("draft-open").dataset;
  return { key, revision, name: `work-${key.slice(0, 8)}-r${revision}.yaml` };
}

async function downloadDraft() {
  await quoting;
  for (const box of allInDraft("[required]")) box.value = box.value.trim();
  const unquoted = allInDraft("#draft-findings fieldset").find((finding) => !finding.querySelector("li"));
  if (unquoted) {
    inDraft("textarea", unquoted).focus();
    return sayInDraft("Not downloaded: a finding needs a quote. Quote a value for it, or remove it.");
  }
  if (!inDraft("form").reportValidity()) return sayInDraft("Not downloaded: something in the draft is missing or wrong.");
  const [lines, { key, revision, name }] = [draftedLines(), draftedCase()];
  if (lines.length === 0) return sayInDraft("The draft is empty.");
  const text = ['# A draft, and not sealed. It quotes the evidence, so keep it private. "exhibit examine" seals it.', `case: "${key}"`, `revision: ${revision}`, ...lines, ""];
  const href = URL.createObjectURL(new Blob([text.join("\n")], { type: "application/yaml" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  lastDownloaded = lines.join("\n");
  sayInDraft(`Your browser was given ${name}. It is still a draft: see “To seal it”, below.`);
}

/** @param {Element} finding the one that takes the next quote */
function makeCurrent(finding) {
  for (const other of allInDraft("#draft-findings fieldset")) other.classList.toggle("is-current", other === finding);
  return finding;
}

const addDraftFinding = () => makeCurrent(inDraft("#draft-findings").appendChild(fromTemplate("fieldset", DRAFT_FINDING)));

/**
 * Names a field for the module: its record, how many of that name come before it, and its name.
 * @param {HTMLElement} value
 */
function placeOf(value) {
  const namesakes = Array.from(value.parentElement?.querySelectorAll("dd") ?? []).filter((other) => other.dataset.field === value.dataset.field);
  return [value.closest(".record")?.getAttribute("data-number"), namesakes.indexOf(value), value.dataset.field].join("\n");
}

/**
 * @param {string} place
 * @param {string} piece empty for the whole value
 */
function lookUp(place, piece) {
  const [record, ...rest] = place.split("\n");
  const answer = ask({ examine: { what: "quote", number: Number(record), text: [...rest, piece].join("\n") } });
  quoting = Promise.all([quoting, answer]);
  return answer;
}

/** @param {HTMLElement} value */
async function quoteValue(value) {
  const [place, selection] = [placeOf(value), getSelection()];
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  const piece = range && value.querySelector("code")?.contains(range.commonAncestorContainer) ? String(range) : "";
  const { quote, error } = await lookUp(place, piece);
  if (!quote) return sayInDraft(`Not quoted: ${error}.`);
  const finding = inDraft(".is-current") ?? addDraftFinding();
  const had = allInDraft("li", finding).find(({ dataset }) => dataset.place === place && (!piece || dataset.yaml === quote.yaml));
  if (had) return inDraft("input", had).focus();
  const item = inDraft("ul", finding).appendChild(fromTemplate("li", DRAFT_QUOTE));
  const about = `${value.dataset.field}, in record ${place.split("\n")[0]}`;
  Object.assign(item.dataset, { place, yaml: quote.yaml });
  inDraft("bdi", item).textContent = about;
  inDraft("button", item).ariaLabel = `Remove the quote of ${about}`;
  inDraft("input", item).value = quote.shown;
  sayInDraft(`Quoted ${about}.`);
  item.scrollIntoView({ block: "nearest" });
  if (!inDraft("textarea", finding).value) inDraft("textarea", finding).focus();
}

/**
 * @param {HTMLElement} item
 * @param {HTMLInputElement} box what is left of its value
 */
async function shortenQuote(item, box) {
  const piece = box.value;
  const { quote, error = "it is empty" } = piece ? await lookUp(item.dataset.place ?? "", piece) : {};
  if (box.value !== piece) return;
  const problem = quote ? "" : `That cannot be quoted: ${error}.`;
  if (quote) item.dataset.yaml = quote.yaml;
  box.setCustomValidity(problem);
  inDraft("small", item).textContent = problem;
}

/** @param {Element} finding */
const rulingOn = (finding) => inDraft(`[data-ruling][data-number="${Number(finding.getAttribute("data-number"))}"]`);

/** @param {Element} finding one that was refuted can only be upheld */
function disputeFinding(finding) {
  if (!rulingOn(finding)) {
    const [ruling, number, isRefuted] = [fromTemplate("fieldset", DRAFT_RULING), finding.getAttribute("data-number"), finding.matches(".refuted")];
    Object.assign(ruling.dataset, { ruling: isRefuted ? "uphold" : "refute", number });
    inDraft("legend", ruling).textContent = `${isRefuted ? "Uphold" : "Refute"} finding ${number}`;
    inDraft("p", ruling).textContent = finding.querySelector(".statement")?.textContent ?? "";
    inDraft("#draft-rulings").append(ruling);
    sayInDraft("");
  }
  inDraft("textarea", rulingOn(finding)).focus();
}

/**
 * Changes nothing that is right already, since each change calls it again.
 * @param {Element} holder
 * @param {string} text
 * @param {string} about
 * @param {boolean} isDrafted
 */
function setDraftButton(holder, text, about, isDrafted) {
  const button = holder.querySelector(":scope > .draft-button") ??
    holder.insertBefore(Object.assign(document.createElement("button"), { type: "button", className: "draft-button" }), holder.firstChild);
  if (button.textContent !== text) button.textContent = text;
  button.ariaLabel = `${text}: ${about}`;
  button.classList.toggle("is-drafted", isDrafted);
}

/** The module puts records and findings into the page at any time, and may render all of it again. */
function keepDraftInPage() {
  if (!draft || !field("draft-open")) return document.documentElement.classList.remove("drafting");
  // What stands in there is shown in no saved copy.
  if (!draft.isConnected) field("checked").append(draft);
  document.documentElement.classList.toggle("drafting", !draft.hidden);
  if (draft.hidden) return;
  const quoted = new Set(allInDraft("li").map((item) => item.dataset.place));
  for (const value of allInDraft(".record[data-number] dd[data-field]:not(#broken *)", document.body)) {
    const isQuoted = quoted.size > 0 && quoted.has(placeOf(value));
    setDraftButton(value, isQuoted ? "In your draft" : "Quote", value.dataset.field ?? "", isQuoted);
  }
  for (const finding of document.querySelectorAll(".finding[data-number]:not(.quarantined)")) {
    const [isRuled, verb] = [Boolean(rulingOn(finding)), finding.matches(".refuted") ? "Dispute its refutation" : "Dispute"];
    setDraftButton(inDraft(":scope > div", finding), isRuled ? "Disputed in your draft" : verb, `finding ${finding.getAttribute("data-number")}`, isRuled);
  }
}

function leaveDraft() {
  (draftedFrom?.isConnected && draftedFrom.offsetParent ? draftedFrom : field("draft-open")).focus();
}

function makeDraft() {
  const style = new CSSStyleSheet();
  style.replaceSync(DRAFT_STYLE);
  document.adoptedStyleSheets = [style];
  const panel = Object.assign(fromTemplate("aside", DRAFT_PANEL), { id: "draft", className: "control", ariaLabel: "Your draft, which is not sealed" });
  const { key, name } = draftedCase();
  inDraft("#draft-command", panel).textContent = `exhibit examine ${isAlone ? "FILE.html" : `cases/${key}.zip`} --work ${name} --examiner "YOUR NAME"`;
  panel.addEventListener("submit", (event) => event.preventDefault());
  panel.addEventListener("keydown", ({ key }) => key === "Escape" && leaveDraft());
  panel.addEventListener("focusin", ({ target }) => {
    const finding = target instanceof Element && target.closest("#draft-findings fieldset");
    if (finding) makeCurrent(finding);
  });
  panel.addEventListener("input", ({ target }) => {
    const item = target instanceof HTMLInputElement && target.closest("li");
    if (item) shortenQuote(item, target);
    inDraft("label:has([name=reasons])").hidden = !inDraft("[name=label]").value;
  });
  addEventListener("beforeunload", (event) => draftedLines().length > 0 && draftedLines().join("\n") !== lastDownloaded && event.preventDefault());
  new MutationObserver(keepDraftInPage).observe(document.body, { childList: true, subtree: true });
  return panel;
}

/** @type {Record<string, (button: HTMLElement, holder: HTMLElement) => unknown>} By the selector of a button. */
const DRAFT_BUTTONS = {
  "#draft-open"(button) {
    draft ??= makeDraft();
    [draft.hidden, draftedFrom] = [false, button];
    keepDraftInPage();
    inDraft("#draft-heading").focus();
  },
  "#draft-hide"() {
    if (draft) draft.hidden = true;
    keepDraftInPage();
    leaveDraft();
  },
  "#draft-download": downloadDraft,
  "#draft-add": () => inDraft("textarea", addDraftFinding()).focus(),
  ".draft-remove"(_, item) {
    const next = item.parentElement?.closest("fieldset")?.querySelector("textarea") ?? inDraft("#draft-add");
    item.remove();
    next.focus();
  },
  "dd > .draft-button"(button, value) {
    draftedFrom = button;
    return quoteValue(value);
  },
  ".finding > div > .draft-button"(button, body) {
    draftedFrom = button;
    disputeFinding(body.parentElement ?? body);
  },
};

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement) || !target.parentElement) return;
  Object.entries(DRAFT_BUTTONS).find(([selector]) => target.matches(selector))?.[1](target, target.parentElement);
});
