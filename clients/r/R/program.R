# Finds the compare program.

find_program <- function() {
  named <- Sys.getenv("UNSHUFFLE_BINARY")
  if (nzchar(named)) {
    if (!is_program(named)) refuse("UNSHUFFLE_BINARY is ", named, ", which is no program")
    return(normalizePath(named))
  }
  bundled <- system.file("bin", "compare", package = "unshuffle")
  if (is_program(bundled)) {
    return(bundled)
  }
  folders <- c(strsplit(Sys.getenv("PATH"), ":", fixed = TRUE)[[1L]], Sys.getenv("GOBIN"), "~/go/bin")
  candidates <- path.expand(file.path(folders[grepl("^[/~]", folders)], "compare"))
  found <- Find(is_ours, Filter(is_program, candidates))
  if (is.null(found)) {
    refuse(
      "cannot find Unshuffle's compare program. Install Go, and in a checkout of Unshuffle run ",
      "`go install ./cmd/compare`; or set UNSHUFFLE_BINARY to its path"
    )
  }
  found
}

is_program <- function(path) file.access(path, 1L) == 0L && !dir.exists(path)

# ImageMagick also has a compare.
is_ours <- function(path) {
  said <- suppressWarnings(system2(path, "--version", stdout = TRUE, stderr = FALSE))
  any(grepl("(Unshuffle)", said, fixed = TRUE))
}
