# Runs a user's estimator for the bridge. message.go describes the pipe.
# The script has the global environment; nothing it defines can mask these names.

kinds <- c(text = 0L, float = 1L, whole = 2L, flag = 3L)
requests <- file("/dev/fd/3", "rb", raw = TRUE)
responses <- file("/dev/fd/4", "wb", raw = TRUE)
state <- new.env()

read_sizes <- function(count = 1L) readBin(requests, "integer", count, endian = "little")

read_text <- function() {
  text <- rawToChar(readBin(requests, "raw", read_sizes()))
  if (l10n_info()[["UTF-8"]]) Encoding(text) <- "UTF-8"
  text
}

read_value <- function() {
  kind <- read_sizes()
  dims <- read_sizes(read_sizes())
  if (kind == kinds[["text"]]) {
    return(read_text())
  }
  values <- readBin(requests, "double", prod(dims), endian = "little")
  if (length(dims) == 2L) {
    matrix(values, dims[1L], dims[2L], byrow = TRUE)
  } else if (kind == kinds[["flag"]]) {
    values != 0
  } else if (kind == kinds[["whole"]] && all(abs(values) < 2^31)) {
    as.integer(values)
  } else {
    values
  }
}

read_message <- function() {
  fields <- list()
  for (i in seq_len(sum(read_sizes()))) {
    name <- read_text()
    fields[[i]] <- read_value()
    names(fields)[i] <- name
  }
  fields
}

encode_sizes <- function(...) writeBin(as.integer(c(...)), raw(), endian = "little")

encode_text <- function(text) {
  bytes <- charToRaw(text)
  c(encode_sizes(length(bytes)), bytes)
}

encode_field <- function(name, value) {
  if (is.character(value)) {
    texts <- unlist(lapply(value, encode_text), use.names = FALSE)
    return(c(encode_text(name), encode_sizes(kinds[["text"]], 1L, length(value)), texts))
  }
  if (length(dim(value)) == 2L) value <- as.matrix(value)
  if (!is.numeric(value) && !is.logical(value)) {
    refuse(name, " must be real numbers or text, not a ", class(value)[1L])
  }
  dims <- if (is.null(dim(value))) length(value) else dim(value)
  if (length(dims) == 2L) value <- t(value)
  numbers <- writeBin(as.double(value), raw(), endian = "little")
  c(encode_text(name), encode_sizes(kinds[["float"]], length(dims), dims), numbers)
}

encode <- function(fields) {
  fields <- fields[!vapply(fields, is.null, NA)]
  c(encode_sizes(length(fields)), unlist(Map(encode_field, names(fields), fields), use.names = FALSE))
}

# refuse reports a mistake that a traceback would not help with.
refuse <- function(...) stop(errorCondition(paste0(...), class = "plain_error"))

is_named_list <- function(x) is.list(x) && sum(nzchar(names(x))) == length(x)

classify <- function(default) {
  text <- paste(deparse(default), collapse = " ")
  if (text == "") {
    c("required", "")
  } else if (is.null(default)) {
    c("none", "none")
  } else if (text %in% c("TRUE", "FALSE")) {
    c("flag", tolower(text))
  } else if (is.character(default)) {
    c("text", default)
  } else if (is.integer(default)) {
    c("whole", as.character(default))
  } else if (!is.na(suppressWarnings(as.numeric(text)))) {
    c("float", text)
  } else {
    c("other", "default")
  }
}

# tracked_source stands in for source(), so that a sourced file is hashed too.
tracked_source <- function(file, local = FALSE, ...) {
  if (!missing(file) && is.character(file) && file.exists(file)) {
    state$imported <- c(state$imported, normalizePath(file))
  }
  base::source(file, local = if (isTRUE(local)) parent.frame() else local, ...)
}

load_script <- function(request) {
  options(keep.source = TRUE, warn = 1)
  state$imported <- character()
  attach(list(source = tracked_source), name = "unshuffle", warn.conflicts = FALSE)
  setwd(request$folder)
  # Editors on Windows begin a file with a byte-order mark.
  lines <- sub("^\\xef\\xbb\\xbf", "", readLines(request$script, warn = FALSE), perl = TRUE, useBytes = TRUE)
  code <- parse(text = lines, srcfile = srcfilecopy(request$script, lines))
  setwd(dirname(request$script))
  eval(code, globalenv())
  setwd(request$folder)
  state$fit <- get0("fit", globalenv(), mode = "function", inherits = FALSE)
  if (is.null(state$fit)) refuse("the script defines no function fit(X, Y)")
  arguments <- as.list(formals(state$fit))
  arguments <- arguments[names(arguments) != "..."]
  if (length(arguments) < 2L) refuse("fit must take X and Y as its first two arguments")
  state$defaults <- arguments[-(1:2)]
  classes <- vapply(state$defaults, classify, character(2L))
  list(
    names = as.character(names(state$defaults)), types = classes[1L, ], defaults = classes[2L, ],
    imported = state$imported
  )
}

describe <- function(params) {
  info <- get0("INFO", globalenv(), inherits = FALSE, ifnotfound = list())
  if (is.function(info)) {
    values <- lapply(state$defaults, function(default) tryCatch(eval(default, globalenv()), error = function(e) NULL))
    values[names(params)] <- params
    info <- info(values)
  }
  if (!is_named_list(info)) refuse("INFO must be a named list, or a function that returns one")
  lapply(info, function(value) as.character(unlist(value)))
}

fit <- function(request) {
  named <- request[!startsWith(names(request), ".")]
  if ("seed" %in% names(state$defaults)) named$seed <- request$.seed
  # Names in place of values keep whole matrices out of tracebacks.
  call <- as.call(c(quote(fit), quote(X), quote(Y), sapply(names(named), as.name, simplify = FALSE)))
  scope <- list2env(c(list(X = request$.x, Y = request$.y), named), parent = globalenv())
  set.seed(request$.seed)
  start <- Sys.time()
  answer <- eval(call, scope)
  end <- Sys.time()
  if (!is_named_list(answer)) {
    refuse("fit returned a ", class(answer)[1L], "; return a named list with permutation, coefficients or both")
  }
  c(answer, list(.seconds = max(0, as.double(end) - as.double(start))))
}

# explain runs where the error was raised, while the calls are still on the stack.
explain <- function(error) {
  text <- conditionMessage(error)
  where <- ""
  for (call in sys.calls()) {
    place <- attr(call, "srcref")
    file <- if (is.null(place)) "" else attr(place, "srcfile")$filename
    if (nzchar(file) && file != "<text>" && !inherits(error, "packageNotFoundError")) {
      if (where == "") cat("Traceback (most recent call last):\n", file = stderr())
      where <- sprintf(" (%s:%d)", basename(file), place[1L])
      cat(sprintf("  %s:%d: %s\n", file, place[1L], as.character(place)[1L]), file = stderr())
    }
  }
  if (inherits(error, "packageNotFoundError")) {
    text <- sprintf("%s; install it in R with install.packages(\"%s\")", text, error$package)
  }
  state$problem <- paste0(if (where != "") "Error: ", text, where)
}

verbs <- list(load = load_script, describe = describe, fit = fit)
repeat {
  request <- read_message()
  if (length(request) == 0L) break
  state$problem <- NULL
  response <- tryCatch(
    withCallingHandlers(encode(verbs[[request[[1L]]]](request[-1L])), error = explain),
    error = function(error) encode(list(.error = c(state$problem, conditionMessage(error))))
  )
  flush(stdout())
  writeBin(response, responses)
  flush(responses)
}
