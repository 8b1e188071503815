// Package wasm defines these when it puts the scripts together.

/** The module, gzipped, in base64. */
declare const MODULE: string;
/** The text of runtime.js and worker.js. */
declare const WORKER: string;
/** The text of draft.css, in a case's page. */
declare const DRAFT_STYLE: string;
/** True in verify.html, and false in a case's page. */
declare const IS_READER: boolean;

/** A case's page starts a worker while it loads the verifier, and leaves it on that script's element. */
type VerifierScript = HTMLScriptElement & { idle?: Worker };

/** See package wasm/protocol. */
interface Question {
  /** Set when the file is the asking page's own bundle. */
  own?: { alone: boolean; declaration: boolean; saved: boolean; text: string };
  scripts?: { boot: string; selfCheck: string };
  name?: string;
  trust?: string;
  origin?: string;
  policy?: string;
  authorities?: string;
  now?: number;
  zone?: number;
  allowWithheld?: boolean;
  bundleOnly?: boolean;
  keepInquiry?: boolean;
  examine?: Examination;
  ask?: { endpoints: string[]; contract: string; blockHash: string };
  replies?: ChainReply[];
}

interface Examination {
  what: string;
  number?: number;
  text?: string;
}

interface ChainRequest {
  endpoint: number;
  body: string;
}

interface ChainReply extends ChainRequest {
  status: number;
  result: string;
}

interface Answer {
  error?: string;
  state?: string;
  title?: string;
  html?: string;
  excluded?: number[];
  lost?: number[];
  quote?: { shown: string; yaml: string };
  requests?: ChainRequest[];
}

interface ModuleExports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  input(size: number): number;
  handle(requestSize: number): number;
  checkSelf(textSize: number, now: number, alone: boolean, declaration: boolean, saved: boolean): number;
  output(): number;
}
