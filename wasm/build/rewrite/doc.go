// Package rewrite changes the code of a module that Go compiled, so that a browser
// runs it sooner. Neither [ShortenJumps] nor [AddCompileAhead] changes what it computes.
package rewrite
