// Package wasm defines these two when it puts the scripts together.

/** The module, gzipped, in base64. */
declare const MODULE: string;
/** The text of worker.js. */
declare const WORKER: string;

/** See package wasm/protocol. */
interface Question {
  self?: boolean;
  name?: string;
  trust?: string;
  policy?: string;
  now?: number;
  zone?: number;
  allowWithheld?: boolean;
  bundleOnly?: boolean;
  record?: number;
}

interface Answer {
  error?: string;
  state?: string;
  title?: string;
  html?: string;
}

interface ModuleExports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  input(size: number): number;
  handle(requestSize: number): number;
  output(): number;
}
