# Carries functions to worker processes, as scripts that read them back.

# new_carrier keeps its scripts beside any stored results, which know an estimator by its file.
# A study lists the plugins that it lets be unrepeatable. Other calls have no such list.
new_carrier <- function(out = NULL, unrepeatable = NULL) {
  state <- new.env()
  state$scripts <- character()
  state$originals <- list()
  folder <- if (is.null(out)) tempfile("functions-") else file.path(path.expand(out), "functions")
  carry <- function(role, label, f) {
    if (!grepl("^[[:alnum:]._]([[:alnum:]._=+ -]*[[:alnum:]._])?$", label)) {
      refuse("\"", label, "\" must be a plain label, as in \"ridge 0.1\"")
    }
    # Only an estimator's label is shown, and a metric's must not pass for a built-in one.
    key <- if (role == "fit") label else sprintf("%s(%s)", role, label)
    if (key %in% names(state$scripts)) refuse("two functions have the label ", label)
    state$scripts[[key]] <- write_script(folder, role, label, f)
    state$originals[[basename(state$scripts[[key]])]] <- list(f = f, label = label)
    key
  }
  spell <- function(role, plugins, written = "") {
    plugins <- if (is.function(plugins)) list(plugins) else as.list(plugins)
    labels <- labels_of(plugins, written)
    entries <- Map(function(p, label) if (is.function(p)) carry(role, label, p) else p, plugins, labels)
    if (length(entries) > 0L) paste(unlist(entries), collapse = ",")
  }
  verify <- function(call) {
    # A study file may name a script that an earlier session stored.
    original <- state$originals[[call$script]]
    if (!is.null(original) && !any(c("all", original$label) %in% unrepeatable)) {
      verify_call(original$f, original$label, call, in_study = !is.null(unrepeatable))
    }
  }
  list(
    spell = spell,
    verify = verify,
    fields = function() list(labels = as.character(names(state$scripts)), scripts = unname(state$scripts)),
    interpreter = function() if (length(state$scripts) > 0L) this_rscript(),
    discard = function() if (is.null(out) && length(state$scripts) > 0L) unlink(folder, recursive = TRUE)
  )
}

# labels_of takes a function's name in the list, or else the variable that it was written as.
labels_of <- function(plugins, written) {
  is_function <- vapply(plugins, is.function, NA)
  labels <- if (is.null(names(plugins))) character(length(plugins)) else names(plugins)
  if (any(nzchar(labels) & !is_function)) refuse("only a function can be given a label")
  written <- rep_len(if (length(written) == length(plugins)) written else "", length(plugins))
  usual <- ifelse(make.names(written) == written, written, "function")
  unlabelled <- is_function & !nzchar(labels)
  taken <- c("all", unlist(plugins[!is_function]), labels[nzchar(labels)])
  labels[unlabelled] <- make.unique(c(taken, usual[unlabelled]), "-")[-seq_along(taken)]
  labels
}

# as_written gives the text of each element of list(...) or c(...), or else of the whole.
as_written <- function(expression) {
  is_list <- is.call(expression) && deparse1(expression[[1L]]) %in% c("list", "c")
  vapply(if (is_list) as.list(expression)[-1L] else list(expression), function(e) if (is.name(e)) paste(e) else "", "")
}

write_script <- function(folder, role, label, f) {
  dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  Sys.chmod(folder, "700", use_umask = FALSE) # The values that a function uses may be private.
  stem <- paste0(role, "-", label)
  script <- file.path(normalizePath(folder), paste0(stem, ".R"))
  saved <- paste0(stem, ".rds")
  detached <- detach_function(f)
  # Format 2 stores equal values alike, however R holds them.
  write_private(file.path(folder, saved), function(file) saveRDS(detached$saved, file, version = 2L, compress = FALSE))
  lines <- c(
    sprintf(
      ".libPaths(strsplit(Sys.getenv(\"UNSHUFFLE_R_LIBS\", %s), .Platform$path.sep)[[1]])", deparse1(library_path())
    ),
    sprintf("library(%s)", detached$packages),
    sprintf(".saved <- readRDS(%s)", deparse1(saved)),
    "options(.saved$options)",
    sprintf("%s <- .saved$copy", role),
    sprintf(".info <- attr(%s, \"INFO\")", role),
    "INFO <- function(params) {",
    "  own <- as.list(if (is.function(.info)) .info(params) else .info)",
    sprintf("  own$name <- %s", deparse1(label)),
    sprintf("  own$sources <- c(own$sources, %s)", deparse1(saved)),
    "  own",
    "}",
    ".watch <- (", deparse(new_watch), sprintf(")(%s)", deparse1(basename(script)))
  )
  # A session tells its workers its own libraries, so other ones are no reason to lose the stored results.
  is_current <- file.exists(script) && identical(readLines(script)[-1L], lines[-1L])
  if (!is_current) write_private(script, function(file) writeLines(lines, file))
  script
}

write_private <- function(path, write) {
  draft <- tempfile(".", dirname(path))
  write(draft)
  Sys.chmod(draft, "600", use_umask = FALSE)
  file.rename(draft, path)
}

library_path <- function() paste(.libPaths(), collapse = .Platform$path.sep)
