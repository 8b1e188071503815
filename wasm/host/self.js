// A case's page checks the bundle in it, and then shows only what the module
// rendered from the checked bytes.

const { dataset, idle } = /** @type {VerifierScript} */ (document.currentScript);

async function checkSelf() {
  const carried = Array.from(document.querySelectorAll("#exhibit-bundle"), (element) => element.outerHTML);
  const answer = await ask({ own: { alone: "alone" in dataset, declaration: "declaration" in dataset } }, new Blob(carried));
  const words = document.querySelector("#status p + p");
  if (!show(answer) && words) words.textContent = `The check could not run: ${answer.error}. Use “exhibit verify” instead.`;
}

takeDrops((target) => field(target?.closest(".tool")?.querySelector("#other-copy") ? "other-copy" : "original"));

// The module starts at once, though the bundle may come later in the page. If it cannot, the check says why.
try {
  startWorker(idle);
} finally {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", checkSelf);
  else checkSelf();
}
