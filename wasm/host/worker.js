// Runs the module off the page's thread. The first message is the module, and
// each later one a question with its file.

/**
 * @param {ModuleExports} module
 * @param {Question} question
 * @param {Uint8Array} content
 * @returns {Answer}
 */
function answer(module, question, content) {
  const { own, now = 0 } = question;
  const request = new TextEncoder().encode(own ? own.text : JSON.stringify(question));
  const at = module.input(request.length + content.length) >>> 0;
  new Uint8Array(module.memory.buffer, at).set(request);
  new Uint8Array(module.memory.buffer, at + request.length).set(content);
  const size = (own ? module.checkSelf(request.length, now, own.alone, own.declaration, own.saved) : module.handle(request.length)) >>> 0;
  const output = module.output() >>> 0;
  const text = new TextDecoder().decode(new Uint8Array(module.memory.buffer, output, size));
  if (!own) return JSON.parse(text);
  const [state, title] = text.split("\n", 2);
  return { state, title, html: text.slice(state.length + title.length + 2) };
}

self.onmessage = (first) => {
  const started = load(first.data).then(instantiate);
  // Each question gets an answer, even if the start failed.
  started.catch(() => {});
  self.onmessage = ({ data: { question, content }, ports: [port] }) => {
    started
      .then((module) => answer(module, question, new Uint8Array(content)))
      .then((reply) => port.postMessage(reply), (error) => port.postMessage({ error: String(error?.message ?? error), broken: true }));
  };
};
