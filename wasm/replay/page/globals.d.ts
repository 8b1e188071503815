/** See package wasm/replay. */
interface FoundFile {
  path: string;
  file: File;
  filtered?: boolean;
}

interface GivenFile extends FoundFile {
  item: number;
}

/** What a worker is asked, once. */
interface ReplayJob {
  files: GivenFile[];
  chosen?: number;
  scripts: { boot: string; selfCheck: string };
}

/** What it sends back: the module, then progress, and then an answer or the cause of a crash. */
interface ReplayNews {
  compiled?: WebAssembly.Module;
  progress?: { stage: string; thousandths: number };
  answer?: { result: string; html: string };
  crash?: string;
}

/** See wasm/replay/module. */
interface ModuleExports {
  replay(): void;
}

/** Only workers have it, and these scripts are checked as a page's. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

/** Only Chromium has these. */
interface DataTransferItem {
  getAsFileSystemHandle?(): Promise<FolderHandle>;
}

interface FolderHandle {
  kind: "directory";
  name: string;
  values(): AsyncIterable<FolderHandle | FileSystemFileHandle>;
}
