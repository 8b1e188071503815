// The form that asks a chain. The module forms each request and judges each
// reply; this only carries them, and only after the reader has pressed the button.

const PATIENCE_MS = 20_000;
const LARGEST_REPLY = 4 * 1024 * 1024;

/** @param {string} id */
const typedInto = (id) => field(id).value.trim();

const endpointsTyped = () => typedInto("endpoints").split(/\s+/).filter(Boolean);

function nameHosts() {
  const hosts = endpointsTyped().map((text) => (URL.canParse(text) ? new URL(text).host : text));
  field("ask-button").textContent = hosts.length > 0 ? `Ask the contract, through ${hosts.join(" and ")}` : "Check";
}

/**
 * Never rejects: no answer is a reply with the status 0.
 * @param {string} url
 * @param {ChainRequest} request
 * @returns {Promise<ChainReply>}
 */
async function carry(url, request) {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: request.body,
      credentials: "omit",
      redirect: "error",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    let room = LARGEST_REPLY;
    const bounded = new TransformStream({
      transform: (chunk, next) => ((room -= chunk.length) < 0 ? next.terminate() : next.enqueue(chunk)),
    });
    const result = await new Response(response.body?.pipeThrough(bounded)).text();
    return { ...request, status: response.status, result };
  } catch {
    return { ...request, status: 0, result: "" };
  }
}

/** @param {SubmitEvent} event */
async function askChain(event) {
  if (event.target !== field("ask")) return;
  event.preventDefault();
  const [thisCheck, endpoints, status, button] = [++latestCheck, endpointsTyped(), field("ask-status"), field("ask-button")];
  status.textContent = "Asking…";
  button.disabled = true;
  let answer = await ask({ ask: { endpoints, contract: typedInto("contract"), blockHash: typedInto("block-hash") } });
  while (answer.requests && thisCheck === latestCheck) {
    const replies = await Promise.all(answer.requests.map((request) => carry(endpoints[request.endpoint], request)));
    // Replies about one case, or from one set of endpoints, must not reach an inquiry about another.
    if (thisCheck === latestCheck) answer = await ask({ replies });
  }
  if (thisCheck !== latestCheck) return;
  if (show(answer)) {
    field("ask-status").scrollIntoView({ block: "center" });
    return focusOn(field("ask-status"));
  }
  status.textContent = `Nothing was established: ${answer.error}.`;
  button.disabled = false;
}

document.addEventListener("submit", askChain);
document.addEventListener("input", (event) => event.target === field("endpoints") && nameHosts());
