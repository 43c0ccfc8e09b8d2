# Finds the compare program.

on_windows <- function() .Platform$OS.type == "windows"

find_program <- function() {
  named <- Sys.getenv("UNSHUFFLE_BINARY")
  if (nzchar(named)) {
    if (!is_program(named)) refuse("UNSHUFFLE_BINARY is ", named, ", which is no program")
    return(normalizePath(named))
  }
  name <- if (on_windows()) "compare.exe" else "compare"
  bundled <- system.file("bin", name, package = "unshuffle")
  if (is_program(bundled)) {
    return(bundled)
  }
  home <- Sys.getenv(if (on_windows()) "USERPROFILE" else "HOME")
  on_path <- strsplit(Sys.getenv("PATH"), .Platform$path.sep, fixed = TRUE)[[1L]]
  folders <- c(on_path, Sys.getenv("GOBIN"), file.path(home, "go", "bin"))
  is_absolute <- grepl("^([/~]|[A-Za-z]:)", folders)
  candidates <- path.expand(file.path(folders[is_absolute], name))
  found <- Find(is_ours, Filter(is_program, candidates))
  if (is.null(found)) {
    refuse(
      "cannot find Unshuffle's compare program. Install a release's R package, which has it; or in a checkout ",
      "of Unshuffle run `go install ./cmd/compare`; or set UNSHUFFLE_BINARY to its path"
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
