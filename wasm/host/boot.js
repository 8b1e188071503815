// The one script in a case's page. It loads the verifier that the site shares.

if (document.currentScript) {
  // A saved copy starts with the state that it was saved in.
  document.documentElement.dataset.result = "not-checked";
  const { src = "", integrity = "" } = document.currentScript.dataset;
  /** @type {VerifierScript} */
  const script = document.createElement("script");
  const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  script.src = src;
  // From file://, browsers refuse any script that has an integrity attribute.
  if (location.protocol !== "file:") script.integrity = integrity;
  script.onerror = async () => {
    await parsed;
    const words = document.querySelector("#status p + p");
    if (words) words.textContent = `Its verifier, ${src}, is missing or was changed, as by a checkout that changes line ends. Give this file to verify.html instead.`;
  };
  // Layout would hold up the script and its worker, so they get a short head start.
  script.setAttribute("blocking", "render");
  setTimeout(() => script.removeAttribute("blocking"), 100);
  // A browser would save it with the page, as a script that the page may not load.
  script.onload = () => script.remove();
  document.head.append(script);
  script.idle = new Worker(URL.createObjectURL(new Blob(["onmessage = ({ data }) => importScripts(data)"], { type: "text/javascript" })));
  script.idle.onerror = () => delete script.idle;
}
