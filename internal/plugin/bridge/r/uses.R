# Logs the files and packages that a script uses. internal/plugin/uses describes the log.

log_file <- file.path(Sys.getenv("UNSHUFFLE_FOLDER"), "uses.log")
followed <- new.env()
followed$sourced <- character()
followed$packages <- character()

log_use <- function(verb, value, name) {
  connection <- file(log_file, "ab")
  on.exit(close(connection))
  writeBin(paste(verb, value, name), connection)
}

note_read <- function(path) log_use("read", sprintf("%.6f", as.double(file.mtime(path))), path)

note_source <- function(file) {
  if (!is.character(file) || length(file) != 1L || !file.exists(file)) {
    return()
  }
  path <- normalizePath(file, "/")
  installation <- paste0(normalizePath(c(R.home(), .libPaths()), "/"), "/")
  if (!any(startsWith(path, installation))) {
    followed$sourced <- union(followed$sourced, path)
    note_read(path)
  }
}

# Tracing sees every call, base::source and those in packages too, and leaves their frames as they are.
follow_sources <- function() {
  log_use("package", as.character(getRversion()), "R")
  if (file.exists(".Renviron")) note_read(normalizePath(".Renviron"))
  tracer <- bquote(if (!missing(file)) .(note_source)(file))
  for (name in c("source", "sys.source")) suppressMessages(trace(name, tracer, print = FALSE, where = baseenv()))
}

note_packages <- function() {
  added <- setdiff(loadedNamespaces(), followed$packages)
  followed$packages <- c(followed$packages, added)
  for (name in added) {
    version <- getNamespaceVersion(name)
    # The packages that come with R have its version.
    if (version != as.character(getRversion())) log_use("package", version, name)
  }
}
