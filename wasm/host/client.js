// Puts a page's questions to the worker that runs the module.

// The module's whole memory is 4 GiB, and it needs room to unpack.
const LARGEST_FILE = 1024 * 1024 * 1024;

/** @type {Worker | undefined} */
let worker;

/** @type {Promise<unknown>} Each question waits for the answer before it, so that they keep their order and none reaches a module that has crashed. */
let lastAnswer = Promise.resolve();

/** @param {Worker} [idle] one that is waiting to be told its script */
function startWorker(idle) {
  if (!worker) {
    idle?.postMessage(`data:text/javascript,${encodeURIComponent(WORKER)}`);
    worker = idle ?? new Worker(URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" })));
    // One that fails before it is asked anything would never answer.
    worker.onerror = () => (worker = undefined);
    worker.postMessage(MODULE);
  }
  return worker;
}

/**
 * Never rejects: trouble comes back as the answer's error.
 * @param {Question} question
 * @param {Blob} file
 * @returns {Promise<Answer>}
 */
function ask(question, file = new Blob()) {
  const answer = lastAnswer.then(() => askNow(question, file));
  lastAnswer = answer;
  return answer;
}

/**
 * @param {Question} question
 * @param {Blob} file
 * @returns {Promise<Answer>}
 */
async function askNow(question, file) {
  // It is read here, since from file:// WebKit lets no worker read a Blob.
  const content = await file.arrayBuffer().catch(() => undefined);
  if (!content) return { error: "the browser cannot read that file" };
  /** @type {Answer & {broken?: boolean}} */
  const reply = await new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    const asked = startWorker();
    asked.onerror = () => resolve({ error: "the browser would not run its worker", broken: true });
    const now = new Date();
    asked.postMessage({ question: { now: Math.floor(+now / 1000), zone: -60 * now.getTimezoneOffset(), ...question }, content }, [port2, content]);
  }).catch((error) => ({ error: String(error), broken: true }));
  if (reply.broken) {
    // A module that has crashed is not asked again.
    worker?.terminate();
    worker = undefined;
  }
  return reply;
}
