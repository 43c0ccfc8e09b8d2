# Runs a user's script for the bridge.
# The script has the global environment; nothing it defines can mask these names.

state <- new.env()
for (part in c("pipe.R", "uses.R")) sys.source(file.path(Sys.getenv("UNSHUFFLE_FOLDER"), part), environment())

# The bridge set these only for R's start. The script sees them as the user had them.
restore_variables <- function() {
  for (name in c("TMPDIR", "R_PROFILE_USER")) {
    if (Sys.getenv(name) == Sys.getenv(paste0("UNSHUFFLE_OUR_", name))) {
      theirs <- Sys.getenv(paste0("UNSHUFFLE_THEIR_", name))
      if (theirs == "") Sys.unsetenv(name) else do.call(Sys.setenv, structure(list(theirs), names = name))
    }
  }
}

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

# tested_as_missing lists the arguments for which code has a default of its own. An inner function's tests are
# about that function's arguments.
tested_as_missing <- function(code, arguments) {
  if (!is.call(code) || identical(code[[1L]], as.name("function"))) {
    return(character())
  }
  called <- sub("^.*::", "", deparse(code[[1L]])[1L])
  if (called == "nargs") {
    arguments
  } else if (called %in% c("missing", "hasArg") && length(code) == 2L) {
    as.character(code[[2L]])
  } else {
    unlist(lapply(Filter(is.call, as.list(code)), tested_as_missing, arguments))
  }
}

# default_values evaluates defaults as R does: in the function's own frame, where they see its other arguments.
default_values <- function(name, params) {
  frame_of <- users_function(name)
  body(frame_of) <- as.call(list(environment))
  wanted <- names(named_arguments(name))
  wanted <- wanted[seq_along(wanted) > length(positional[[name]])]
  frame <- do.call(frame_of, params[names(params) %in% wanted])
  sapply(wanted, function(argument) tryCatch(get(argument, frame), error = function(e) NULL), simplify = FALSE)
}

# These are each function's arguments that go by position, and a usual way to define it.
positional <- list(fit = c("X", "Y"), generate = character(), score = c("data", "estimate"))
usual <- c(fit = "X, Y", generate = "seed, n, p, m, snr", score = "data, estimate")

users_function <- function(name) get0(name, globalenv(), mode = "function", inherits = FALSE)

named_arguments <- function(name) {
  arguments <- as.list(formals(users_function(name)))
  arguments[names(arguments) != "..."]
}

load_script <- function(request) {
  options(keep.source = TRUE, warn = 1)
  restore_variables()
  follow_sources()
  folder <- getwd()
  # Editors on Windows begin a file with a byte-order mark.
  lines <- sub("^\\xef\\xbb\\xbf", "", readLines(request$script, warn = FALSE), perl = TRUE, useBytes = TRUE)
  code <- parse(text = lines, srcfile = srcfilecopy(request$script, lines))
  setwd(dirname(request$script))
  # What the script draws as it loads must be the same in every process.
  set.seed(0L)
  eval(code, globalenv())
  setwd(folder)
  name <- request[["function"]]
  if (is.null(users_function(name))) {
    return(list(absent = sprintf("the script defines no function %s(%s)", name, usual[[name]])))
  }
  arguments <- named_arguments(name)
  first <- positional[[name]]
  if (length(arguments) < length(first)) {
    refuse(name, " must take ", paste(first, collapse = " and "), " as its first two arguments")
  }
  state$defaults <- arguments[seq_along(arguments) > length(first)]
  state$name <- name
  classes <- vapply(state$defaults, classify, character(2L))
  tested <- names(state$defaults) %in% tested_as_missing(body(users_function(name)), names(arguments))
  classes[, tested & classes[1L, ] == "required"] <- c("optional", "default")
  state$required <- names(state$defaults)[classes[1L, ] == "required"]
  list(
    names = as.character(names(state$defaults)), types = classes[1L, ], defaults = classes[2L, ],
    imported = followed$sourced
  )
}

describe <- function(params) {
  info <- get0("INFO", globalenv(), inherits = FALSE, ifnotfound = list())
  if (is.function(info)) {
    # An INFO that was written for fit may read its parameters.
    of_fit <- if (state$name != "fit" && !is.null(users_function("fit"))) default_values("fit", list())
    info <- info(c(default_values(state$name, params), of_fit))
  }
  if (!is_named_list(info)) refuse("INFO must be a named list, or a function that returns one")
  lapply(info, function(value) as.character(unlist(value)))
}

# run seeds R, calls the script's function with these first arguments, and returns its result and time.
run <- function(name, request, first) {
  named <- request[!startsWith(names(request), ".")]
  if ("seed" %in% names(state$defaults)) named$seed <- request$.seed
  # A parameter may be named like one of the first arguments.
  names(first) <- make.unique(c(names(named), names(first), ""))[length(named) + seq_along(first)]
  # Names in place of values keep whole matrices out of tracebacks.
  by_name <- sapply(names(named), as.name, simplify = FALSE)
  call <- as.call(c(as.name(name), lapply(names(first), as.name), by_name))
  scope <- list2env(c(first, named), parent = globalenv())
  set.seed(request$.seed)
  # The R package's scripts record some calls, and that must not be timed.
  record <- if (!is.null(users_function(".watch"))) users_function(".watch")(first, named)
  start <- Sys.time()
  result <- eval(call, scope)
  end <- Sys.time()
  seconds <- max(0, as.double(end) - as.double(start))
  if (!is.null(record)) record(result, seconds)
  list(result = result, seconds = seconds)
}

require_list <- function(name, result, wanted) {
  if (!is_named_list(result)) refuse(name, " returned a ", class(result)[1L], "; return a named list with ", wanted)
  result
}

fit <- function(request) {
  # Side information that is not told is NULL.
  untold <- setdiff(state$required, c(names(request), "seed"))
  request[untold] <- list(NULL)
  timed <- run("fit", request, list(X = request$.x, Y = request$.y))
  answer <- require_list("fit", timed$result, "permutation, coefficients or both")
  for (key in c("extras", "trace")) {
    parts <- as.list(answer[[key]])
    if (is_named_list(parts)) {
      answer[[key]] <- NULL
      answer[sprintf("%s.%s", key, names(parts))] <- parts
    }
  }
  c(answer, list(.seconds = timed$seconds))
}

generate <- function(request) require_list("generate", run("generate", request, list())$result, "X, Y and B")

parts_of <- function(request, prefix) {
  parts <- request[startsWith(names(request), prefix)]
  names(parts) <- substring(names(parts), nchar(prefix) + 1L)
  parts
}

score <- function(request) {
  estimate <- c(parts_of(request, ".estimate."), list(extras = parts_of(request, ".extras.")))
  data <- parts_of(request, ".data.")
  # Where there is no sigma, data$sigma must not find a generator's sigma_design by its first letters.
  for (name in setdiff(c("sigma", "blocks", "trusted", "scores"), names(data))) {
    if (any(startsWith(names(data), name))) data[name] <- list(NULL)
  }
  timed <- run("score", request, list(data = data, estimate = estimate))
  require_list("score", timed$result, "a name for each value")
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

verbs <- list(greet = identity, load = load_script, describe = describe, fit = fit, generate = generate, score = score)

respond <- function(request) {
  verb <- verbs[[request[[1L]]]]
  serial <- request[".serial"]
  arguments <- request[-(1:2)]
  state$problem <- NULL
  tryCatch(
    withCallingHandlers(encode(c(serial, verb(arguments))), error = explain),
    error = function(error) encode(c(serial, list(.error = c(state$problem, conditionMessage(error)))))
  )
}

driver <- Sys.getpid()
repeat {
  request <- read_message()
  if (length(request) == 0L) break
  response <- respond(request)
  # A child that the script forked must end here. Quitting would remove the parent's temporary files.
  if (Sys.getpid() != driver) tools::pskill(Sys.getpid(), tools::SIGKILL)
  note_packages()
  flush(stdout())
  writeBin(response, responses)
  flush(responses)
}
