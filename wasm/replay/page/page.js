// replay.html: gathers the reader's files, and has a worker of its own run each choice of them.

const { boot: bootDigest = "", selfCheck: selfCheckDigest = "" } = /** @type {HTMLScriptElement} */ (document.currentScript).dataset;

/** @type {GivenFile[]} */
let givenFiles = [];
/** @type {GivenFile | undefined} The case to run, where there are several. */
let chosenCase;
/** Counts the files and folders that were given, so that each has a number of its own. */
let itemsGiven = 0;
/** @type {Set<Promise<unknown>>} The drops whose folders are still being listed. Nothing runs without them. */
const listings = new Set();

/** @type {Worker | undefined} */
let running;
/** @type {Worker | undefined} The first job's, which compiles the module while the reader chooses. */
let spare;
/** @type {WebAssembly.Module | undefined} Later workers start from this, and so with the code that earlier ones have made fast. */
let compiledModule;
let ticker = 0;

function newWorker() {
  const made = new Worker(URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" })));
  // One that fails before it is asked anything would never answer.
  made.onerror = () => spare === made && (spare = undefined);
  made.addEventListener("message", (/** @type {MessageEvent<ReplayNews>} */ { data }) => (compiledModule ??= data.compiled));
  made.postMessage(compiledModule ?? field("module").textContent);
  return made;
}

/** Ends the work, and takes down whatever was on show, so that no result stands beside other files than its own. */
function takeDown() {
  delete document.documentElement.dataset.result;
  // That also gives the module's memory back.
  running?.terminate();
  running = undefined;
  clearInterval(ticker);
  field("result").replaceChildren();
  field("working").hidden = true;
  field("clear").hidden = givenFiles.length + listings.size === 0;
  field("count").textContent = givenFiles.length ? `${givenFiles.length.toLocaleString("en")} ${givenFiles.length === 1 ? "file" : "files"} given` : "";
}

/**
 * @param {string} result
 * @param {string} html
 */
function conclude(result, html) {
  takeDown();
  field("result").replaceChildren(...whileLive(html));
  document.documentElement.dataset.result = result;
  const verdict = field("result").querySelector(".status");
  if (verdict instanceof HTMLElement) Object.assign(verdict, { tabIndex: -1 }).focus();
}

/** @param {string} cause why the module gave no answer */
function giveUp(cause) {
  const box = statusBox("INCOMPLETE", `${cause} This neither confirms the case nor faults it.`);
  box.classList.add("unknown");
  if (givenFiles.length) box.append(Object.assign(document.createElement("button"), { type: "button", id: "again", textContent: "Run it again" }));
  conclude("incomplete", box.outerHTML);
}

/**
 * @param {string} stage
 * @param {number} thousandths of the whole
 */
function showProgress(stage, thousandths) {
  field("working").hidden = false;
  if (field("stage").textContent !== `${stage}…`) field("stage").textContent = `${stage}…`;
  field("progress").setAttribute("value", String(thousandths));
}

function rerun() {
  takeDown();
  field("elapsed").textContent = "";
  if (listings.size) return showProgress("Listing the files", 0);
  if (givenFiles.length === 0) return;
  showProgress("Starting", 0);
  const began = performance.now();
  ticker = setInterval(() => (field("elapsed").textContent = `${Math.round((performance.now() - began) / 1000)} s so far`), 1000);
  /** @param {string} cause */
  const crashed = (cause) => giveUp(`The case could not be run here: ${cause}. Try another browser, or “exhibit replay” on a command line.`);
  try {
    const own = (running = spare ?? newWorker());
    spare = undefined;
    own.onerror = () => running === own && crashed("the browser would not run its worker");
    own.onmessage = (/** @type {MessageEvent<ReplayNews>} */ { data: { progress, answer, crash } }) => {
      if (running !== own) return;
      if (progress) showProgress(progress.stage, progress.thousandths);
      else if (answer) conclude(answer.result, answer.html);
      else if (crash !== undefined) crashed(crash);
    };
    const chosen = chosenCase ? givenFiles.indexOf(chosenCase) : -1;
    /** @type {ReplayJob} */
    const job = { files: givenFiles, chosen: chosen < 0 ? undefined : chosen, scripts: { boot: bootDigest, selfCheck: selfCheckDigest } };
    own.postMessage(job);
  } catch {
    crashed("the browser would not run its worker");
  }
}

/**
 * A file or folder that is given again, unchanged, takes the place of the earlier one.
 * @param {FoundFile[][]} items
 */
function addItems(items) {
  /** @param {FoundFile[]} item */
  const identity = (item) => item.map(({ path, file }) => JSON.stringify([path, file.size, file.lastModified])).sort().join();
  /** @type {Map<number, GivenFile[]>} */
  const earlier = new Map();
  for (const given of givenFiles) earlier.get(given.item)?.push(given) ?? earlier.set(given.item, [given]);
  const repeated = new Set(items.map(identity));
  givenFiles = [...earlier.values()].filter((item) => !repeated.has(identity(item))).flat();
  for (const item of items) {
    itemsGiven++;
    for (const found of item.sort((a, b) => (a.path < b.path ? -1 : 1))) givenFiles.push({ item: itemsGiven, ...found });
  }
  rerun();
}

/** @param {HTMLInputElement} input */
function takeChoice(input) {
  const files = Array.from(input.files ?? [], (file) => ({ path: file.webkitRelativePath || file.name, file }));
  // Or choosing the same file again would be no change to the browser.
  input.value = "";
  if (files.length) addItems(files[0].file.webkitRelativePath ? [files] : files.map((one) => [one]));
}

/**
 * @param {FileSystemEntry} entry
 * @param {string} path
 * @returns {Promise<FoundFile[]>}
 */
async function filesIn(entry, path = entry.name) {
  if (entry.isFile) return [{ path, file: await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject)) }];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found.flat(2);
    found.push(await Promise.all(entries.map((child) => filesIn(child, `${path}/${child.name}`))));
  }
}

/**
 * @param {FolderHandle} folder
 * @param {string} path
 * @returns {Promise<FoundFile[]>}
 */
async function filesUnder(folder, path = folder.name) {
  const found = [];
  for await (const child of folder.values()) {
    const own = `${path}/${child.name}`;
    found.push(child.kind === "file" ? [{ path: own, file: await child.getFile(), filtered: true }] : await filesUnder(child, own));
  }
  return found.flat();
}

/** @param {DataTransferItem} item which can only be asked during its event */
async function filesOf(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (!entry?.isDirectory) return file ? [{ path: file.name, file }] : [];
  // In a page from a disk, Chromium lists a folder only through a handle. Other browsers have none.
  const handle = item.getAsFileSystemHandle?.();
  return filesIn(entry).catch(async (cause) => (handle ? filesUnder(await handle) : Promise.reject(cause)));
}

/** @param {DataTransfer} dropped */
async function takeDrop(dropped) {
  const listing = Promise.all(Array.from(dropped.items).filter(({ kind }) => kind === "file").map(filesOf));
  listings.add(listing);
  rerun();
  const items = await listing.catch(() => undefined);
  // The reader may have stopped it, or started again.
  if (!listings.delete(listing)) return;
  if (items) return addItems(items);
  listings.clear();
  giveUp("The browser could not list all of that folder, so none of it was taken. Give it with “Choose a folder”, or as a ZIP file.");
}

/** @param {MouseEvent} event on a button in the result */
function takeClick({ target }) {
  const button = target instanceof Element && target.closest("button");
  if (!button) return;
  const { choose, remove } = button.dataset;
  if (choose) chosenCase = givenFiles[Number(choose)];
  const removed = new Set(remove?.split(" ").map(Number));
  givenFiles = givenFiles.filter((_, place) => !removed.has(place));
  rerun();
  // The button has gone with the result.
  field(givenFiles.length ? "stop" : "file").focus();
}

// A saved copy starts with the result that it was saved with.
takeDown();
for (const change of ["input", "change"]) field("file").addEventListener(change, () => takeChoice(field("file")));
field("folder").addEventListener("click", () => {
  // It stays out of the document, which so has one file input for scripts to find.
  const picker = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: true });
  picker.addEventListener("change", () => takeChoice(picker));
  picker.click();
});
field("clear").addEventListener("click", () => {
  givenFiles = [];
  listings.clear();
  takeDown();
  field("file").focus();
});
field("stop").addEventListener("click", () => {
  listings.clear();
  giveUp("You stopped it before it was done.");
});
field("result").addEventListener("click", takeClick);
for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    field("given").classList.toggle("over", name === "dragover");
    if (name === "drop") takeDrop(event.dataTransfer);
  });
}
try {
  spare = newWorker();
} catch {
  // The first job will say so.
}
