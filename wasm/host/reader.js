// verify.html: checks a file that the reader gives, as data, under the reader's keys or cover sheet.

const LARGEST_SETTING = 1024 * 1024;

const { boot = "", selfCheck = "" } = /** @type {HTMLScriptElement} */ (document.currentScript).dataset;

/** How the reader says that a cover sheet reached them. It is asked again of each sheet and each case. */
let sheetOrigin = "";

/** False from when a case is chosen, even the same one, until the module has been asked to check it. */
let isCaseSent = false;

/**
 * @param {Blob | undefined} blob
 * @param {string} what
 */
async function toBase64(blob, what) {
  if (!blob) return "";
  // The module would take it for none, and so require less than the reader meant.
  if (blob.size === 0) throw new Error(`${what} is empty`);
  if (blob.size > LARGEST_SETTING) throw new Error(`${what} is larger than the limit of 1 MiB. If it is the case, give it under step 1`);
  return btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

/**
 * @param {string} heading
 * @param {string} text
 */
function say(heading, text) {
  field("result").replaceChildren(statusBox(heading, text));
}

/**
 * @param {File} file
 * @returns {Promise<Question>}
 */
async function questionAbout(file) {
  if (file.size > LARGEST_FILE) throw new Error("the file is larger than this page’s limit of 1 GiB; use “exhibit verify”");
  const typed = field("trust").value.trim();
  const trust = field("trust-file").files?.[0] ?? (typed ? new Blob([typed]) : undefined);
  return {
    name: file.name,
    trust: await toBase64(trust, "the file under step 2"),
    origin: sheetOrigin,
    policy: await toBase64(field("policy").files?.[0], "the policy"),
    authorities: await toBase64(field("tsa-root").files?.[0], "the authority’s certificate"),
    allowWithheld: field("allow-withheld").checked,
    bundleOnly: field("bundle-only").checked,
    scripts: { boot, selfCheck },
  };
}

// Any change takes down the last result first, so that none stands beside
// another file or key than its own.
async function recheck() {
  const thisCheck = ++latestCheck;
  const file = field("file").files?.[0];
  setState("not-checked");
  field("result").replaceChildren();
  if (!file) {
    if (field("trust").value || field("trust-file").value) say("NOT CHECKED", "Now give the case, under step 1.");
    return;
  }
  say("NOT CHECKED", "Checking…");
  /** @type {Answer} */
  const answer = await questionAbout(file).then(
    (question) => {
      // The module keeps the last case that it was asked about, so an outdated check must not reach it.
      if (thisCheck !== latestCheck) return {};
      const keepInquiry = isCaseSent;
      isCaseSent = true;
      return ask({ ...question, keepInquiry }, file);
    },
    (cause) => ({ error: cause.message }),
  );
  if (thisCheck !== latestCheck) return;
  if (!show(answer)) say("NOT CHECKED", `The check could not run: ${answer.error}.`);
  revealVerdict();
}

/** Whoever is typing keeps their field, and sees as much of the verdict as there is room for below it. */
function revealVerdict() {
  const verdict = field("result").querySelector(".status");
  if (!(verdict instanceof HTMLElement)) return;
  if (document.activeElement === field("trust")) return field("trust").scrollIntoView({ block: "start" });
  if (verdict.getBoundingClientRect().bottom > innerHeight || verdict.getBoundingClientRect().top < 0) verdict.scrollIntoView({ block: "start" });
  // The button that was pressed has gone with the last verdict.
  if (document.activeElement === document.body) Object.assign(verdict, { tabIndex: -1 }).focus({ preventScroll: true });
}

/** @param {MouseEvent} event on a button under "What to do next" */
function takeNextStep({ target }) {
  if (!(target instanceof HTMLButtonElement) || !target.closest("#next")) return;
  const { origin, control } = target.dataset;
  if (origin) {
    sheetOrigin = origin;
    recheck();
  } else if (control) {
    field(control).closest("details")?.setAttribute("open", "");
    if (field(control).type === "checkbox") field(control).click();
    else field(control).focus();
  }
}

/**
 * A key is only ever taken through its own field: one that was dropped along with a case came by the same hands.
 * @param {Element | undefined} target
 */
function fieldForDrop(target) {
  if (target instanceof HTMLInputElement && target.type === "file") return target;
  return field(target?.closest(".tool")?.querySelector("input[type=file]")?.id ?? (target?.closest("#vouching") ? "trust-file" : "file"));
}

addEventListener("DOMContentLoaded", () => {
  startWorker();
  field("trust").addEventListener("input", () => (field("trust-file").value = ""));
  field("trust-file").addEventListener("input", () => (field("trust").value = ""));
  for (const change of ["input", "cancel"]) {
    for (const id of ["file", "trust", "trust-file"]) field(id).addEventListener(change, () => (sheetOrigin = ""));
    field("file").addEventListener(change, () => (isCaseSent = false));
  }
  field("result").addEventListener("click", takeNextStep);
  field("given").addEventListener("input", recheck);
  // Choosing the same file again is no input to a browser, though the file may have changed.
  field("given").addEventListener("cancel", recheck);
  takeDrops(fieldForDrop, (input) => (input.closest(".tool") ? askForOne(input) : say("NOT CHECKED", "Drop one file at a time.")));
});
