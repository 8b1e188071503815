// Package site writes a site: a page and a bundle for each case, an index,
// verify.html, the shared verifier script and the signed log.
//
// A [Writer] changes nothing that a reader sees until Commit. Files wait in the
// staging folder. Once they are all on disk, the next log is put beside them;
// from then on the run counts, and if it is cut short the next Writer finishes
// it. The files move into place, and the log moves last. An erasure is such
// a run: its bundles are removed once its note is in place, before the log moves.
package site
