// Starts a module of ours in a worker.

const EBADF = 8;
const ENOSYS = 52;

/**
 * As much of WASI as Go's runtime needs: clocks and random bytes. There are no
 * files, arguments or sockets.
 * @param {() => ArrayBuffer} memory
 * @returns {Record<string, (...args: any[]) => number>}
 */
function wasi(memory) {
  const view = () => new DataView(memory());
  /** @type {(count: number, size: number) => number} */
  const none = (count, size) => {
    view().setUint32(count >>> 0, 0, true);
    view().setUint32(size >>> 0, 0, true);
    return 0;
  };
  return {
    args_sizes_get: none,
    environ_sizes_get: none,
    args_get: () => 0,
    environ_get: () => 0,
    sched_yield: () => 0,
    fd_prestat_get: () => EBADF,
    fd_fdstat_get: () => EBADF,
    clock_time_get(_clock, _precision, time) {
      view().setBigUint64(time >>> 0, BigInt(Math.round((performance.timeOrigin + performance.now()) * 1e3)) * 1000n, true);
      return 0;
    },
    random_get(at, size) {
      crypto.getRandomValues(new Uint8Array(memory(), at >>> 0, size));
      return 0;
    },
    // No events: the runtime looks at its clock again.
    poll_oneoff(_subscriptions, _events, _count, ready) {
      view().setUint32(ready >>> 0, 0, true);
      return 0;
    },
    // Only a crash writes. Its text is dropped, since it could hold evidence.
    fd_write(_fd, vectors, count, written) {
      let size = 0;
      for (let i = 0; i < count; i++) size += view().getUint32((vectors >>> 0) + 8 * i + 4, true);
      view().setUint32(written >>> 0, size, true);
      return 0;
    },
    proc_exit() {
      throw new Error("the verifier stopped, perhaps for lack of memory");
    },
  };
}

/**
 * @param {string} base64
 * @returns {Uint8Array<ArrayBuffer>}
 */
function fromBase64(base64) {
  if ("fromBase64" in Uint8Array) return /** @type {any} */ (Uint8Array).fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/**
 * @param {string} packed
 * @returns {Promise<WebAssembly.Module>}
 */
async function load(packed) {
  if (typeof WebAssembly === "undefined") throw new Error("this browser has WebAssembly turned off");
  const unpacked = new Response(fromBase64(packed)).body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }));
}

/**
 * @param {WebAssembly.Module} module
 * @param {WebAssembly.Imports} more what it imports besides WASI
 * @returns {Promise<ModuleExports>}
 */
async function instantiate(module, more = {}) {
  const calls = wasi(() => exports.memory.buffer);
  for (const { name } of WebAssembly.Module.imports(module)) calls[name] ??= () => ENOSYS;
  const instance = await WebAssembly.instantiate(module, { ...more, wasi_snapshot_preview1: calls });
  const exports = /** @type {ModuleExports} */ (/** @type {unknown} */ (instance.exports));
  exports._initialize();
  return exports;
}
