// Runs the replay module off the page's thread. The first message is the module, packed or compiled, and the second its one job.

const SLICE_SIZE = 256 << 10;
const MOST_RECENT_BYTES = 16 << 20;
/** A spool's first slices stay in memory. The browser is given the rest, and may keep them on disk. */
const SLICES_HELD = 512;

/** @type {Map<string, Uint8Array>} The slices that were read last, the oldest first. Each read is a call to another process. */
const recentSlices = new Map();
let recentBytes = 0;

/**
 * @param {string} key
 * @param {() => Blob} blob
 */
function sliceOf(key, blob) {
  const slice = recentSlices.get(key) ?? new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob()));
  if (!recentSlices.delete(key)) recentBytes += slice.length;
  recentSlices.set(key, slice);
  for (const [oldest, { length }] of recentSlices) {
    if (recentBytes <= MOST_RECENT_BYTES) break;
    recentSlices.delete(oldest);
    recentBytes -= length;
  }
  return slice;
}

/**
 * Cuts some of the module's memory where the slices of a file meet.
 * @param {Uint8Array} bytes
 * @param {number} at their place in the file
 * @param {(part: Uint8Array, slice: number, within: number) => void} use
 */
function bySlice(bytes, at, use) {
  for (let done = 0; done < bytes.length; ) {
    const within = (at + done) % SLICE_SIZE;
    const part = bytes.subarray(done, done + SLICE_SIZE - within);
    use(part, Math.floor((at + done) / SLICE_SIZE), within);
    done += part.length;
  }
}

/**
 * @param {Uint8Array} part
 * @param {Uint8Array} slice
 * @param {number} within
 */
function fillFrom(part, slice, within) {
  if (within + part.length > slice.length) throw new Error("it ends early");
  part.set(slice.subarray(within, within + part.length));
}

/** What the module cannot hold. Each byte is written once, and only then read. */
class Spool {
  /** @type {({bytes: Uint8Array<ArrayBuffer>, filled: number} | Blob)[]} */
  slices = [];

  /** @param {number} name */
  constructor(name) {
    this.name = name;
  }

  /** @type {Parameters<typeof bySlice>[2]} */
  write = (part, number, within) => {
    const slice = (this.slices[number] ??= { bytes: new Uint8Array(SLICE_SIZE), filled: 0 });
    if (slice instanceof Blob) throw new Error("it was written twice");
    slice.bytes.set(part, within);
    slice.filled += part.length;
    if (slice.filled === SLICE_SIZE && number >= SLICES_HELD) this.slices[number] = new Blob([slice.bytes]);
  };

  /** @type {Parameters<typeof bySlice>[2]} */
  read = (part, number, within) => {
    const slice = this.slices[number];
    fillFrom(part, slice instanceof Blob ? sliceOf(`spool ${this.name} ${number}`, () => slice) : slice.bytes, within);
  };
}

/** @param {ReplayNews} news */
const tell = (news) => self.postMessage(news);

/**
 * @param {WebAssembly.Module} module
 * @param {ReplayJob} job
 */
async function runJob(module, { files, chosen, scripts }) {
  /** @type {(at: number, size: number) => Uint8Array} */
  const bytesAt = (at, size) => new Uint8Array(exports.memory.buffer, at >>> 0, size >>> 0);
  /** @type {(at: number, size: number) => string} */
  const textAt = (at, size) => new TextDecoder().decode(bytesAt(at, size));
  /** @type {(Spool | undefined)[]} */
  const spools = [];
  /** @param {number} name */
  const spoolOf = (name) => (spools[name] ??= new Spool(name));
  /**
   * An exception must not pass through the module, so it is told of one by the result.
   * @param {(name: number) => Parameters<typeof bySlice>[2]} useOf
   * @returns {(name: number, at: number, address: number, size: number) => boolean}
   */
  const transfer = (useOf) => (name, at, address, size) => {
    try {
      bySlice(bytesAt(address, size), at, useOf(name));
      return true;
    } catch {
      return false;
    }
  };
  /** @type {Record<string, (...args: number[]) => unknown>} */
  const exhibit = {
    read: transfer((place) => (part, number, within) => {
      fillFrom(part, sliceOf(`file ${place} ${number}`, () => files[place].file.slice(number * SLICE_SIZE, (number + 1) * SLICE_SIZE)), within);
    }),
    spoolWrite: transfer((name) => spoolOf(name).write),
    spoolRead: transfer((name) => spoolOf(name).read),
    spoolClose: (name) => (spools[name] = undefined),
    progress: (at, size, thousandths) => tell({ progress: { stage: textAt(at, size), thousandths } }),
    answer: (at, size) => tell({ answer: JSON.parse(textAt(at, size)) }),
  };
  const exports = await instantiate(module, { exhibit });
  const request = new TextEncoder().encode(JSON.stringify({
    files: files.map(({ file, ...found }) => ({ ...found, size: file.size })), chosen, scripts,
  }));
  bytesAt(exports.input(request.length), request.length).set(request);
  try {
    exports.replay();
  } catch {
    const taken = Math.round(exports.memory.buffer.byteLength / 2 ** 20);
    throw new Error(`it broke off after taking ${taken} MiB of memory, most likely because the browser would give it no more`);
  }
}

self.onmessageerror = () => tell({ crash: "the browser would not hand its worker the files" });
self.onmessage = (first) => {
  const loaded = typeof first.data === "string" ? load(first.data) : Promise.resolve(first.data);
  // The job gets an answer even if that failed, or if the browser cannot hand a module back.
  loaded.then((compiled) => tell({ compiled })).catch(() => {});
  self.onmessage = ({ data }) => {
    loaded.then((module) => runJob(module, data)).catch((error) => tell({ crash: String(error?.message ?? error) }));
  };
};
