// A case's page checks the bundle in it, and then shows only what the module
// rendered from the checked bytes.

async function checkSelf() {
  const carried = Array.from(document.querySelectorAll("#exhibit-bundle"), (element) => element.outerHTML);
  const { error, state, title, html } = await ask({ self: true }, new Blob(carried));
  if (!state || !html) {
    const words = document.querySelector("#status p + p");
    if (words) words.textContent = `The check could not run: ${error}. Use “exhibit verify” instead.`;
    return;
  }
  const body = document.createElement("body");
  body.innerHTML = html;
  document.documentElement.replaceChildren(document.head, body);
  document.title = title ?? "";
  setState(state);
}

checkSelf();
