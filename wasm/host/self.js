// A case's page checks the bundle in it, and then shows only what the module
// rendered from the checked bytes.

const { dataset, idle } = /** @type {VerifierScript} */ (document.currentScript);

const isAlone = "alone" in dataset;

/** An export ends with its signature, in a comment. */
function isCut() {
  const last = document.lastChild;
  return !field("end") || !(last instanceof Comment && last.data.trimEnd().endsWith("-----END SSH SIGNATURE-----"));
}

/** What a reader without scripts would be shown. A host may add its own lines around a site's page. */
function textAsArrived() {
  const parts = isAlone ? Array.from(document.body.childNodes) : Array.from(document.querySelectorAll("main"));
  const isText = (/** @type {Node} */ node) => !(node instanceof Comment) && node !== field("cut") && !kept.includes(node);
  return parts.filter(isText).map((node) => node.textContent).join("");
}

async function checkSelf() {
  const carried = Array.from(document.querySelectorAll("#exhibit-bundle"));
  const saved = Boolean(field("live"));
  kept.push(...carried, ...document.querySelectorAll("style#style, script#script, #end:empty"));
  // Without its end, the page's first lines go on saying that it is incomplete.
  if (isAlone && !saved && isCut()) return field("end")?.remove();
  const own = { alone: isAlone, declaration: "declaration" in dataset, saved, text: saved ? "" : textAsArrived() };
  const answer = await ask({ own }, new Blob(carried.map((element) => element.outerHTML)));
  const words = document.querySelector(saved ? "#saved p + p" : "#status p + p");
  if (!show(answer) && words) words.textContent = `The check could not run: ${answer.error}. Use “exhibit verify” instead.`;
}

takeDrops((target) => field(target?.closest(".tool")?.querySelector("#other-copy") ? "other-copy" : "original"), askForOne);

// The module starts at once, though the bundle may come later in the page. If it cannot, the check says why.
try {
  startWorker(idle);
} finally {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", checkSelf);
  else checkSelf();
}
