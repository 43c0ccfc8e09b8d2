# Keeps one compare process alive, and passes requests to it.

greeting <- "unshuffle interface 3"
session <- new.env()

surroundings <- function() list(getwd(), Sys.getenv(names = FALSE), .libPaths())

start_server <- function() {
  program <- find_program()
  server <- session$server <- new.env()
  server$owner <- Sys.getpid()
  server$surroundings <- surroundings()
  server$folder <- tempfile(paste0("unshuffle-", Sys.getpid(), "-"), tempdir(check = TRUE))
  dir.create(server$folder)
  server$calls <- file.path(server$folder, "calls")
  variables <- c(
    COMPARE_RSCRIPT = Sys.getenv("COMPARE_RSCRIPT", this_rscript()),
    UNSHUFFLE_R_LIBS = library_path(), UNSHUFFLE_CALLS = server$calls
  )
  connect <- if (on_windows()) connect_by_names else connect_by_fifo
  with_variables(variables, connect(server, program))
  said <- readLines(server$replies, n = 1L, warn = FALSE, skipNul = TRUE)
  if (!identical(said, greeting)) {
    refuse(
      program, " does not have the interface version that this package knows (", greeting, "; it said \"",
      c(said, complaints(server), "")[1L], "\"); take both from one checkout"
    )
  }
  server$hello <- receive(server$replies)
  server
}

this_rscript <- function() file.path(R.home("bin"), if (on_windows()) "Rscript.exe" else "Rscript")

# Windows locks the file while the process runs.
complaints <- function(server) {
  file <- file.path(server$folder, "complaints")
  tryCatch(suppressWarnings(readLines(file, n = 10L)), error = function(e) character())
}

# After closeAllConnections(), a connection's number may belong to a file of the user's.
is_open <- function(connection) {
  if (is.null(connection) || !connection %in% getAllConnections()) {
    return(FALSE)
  }
  identical(attr(getConnection(connection), "conn_id"), attr(connection, "conn_id"))
}

is_current <- function(server) {
  identical(server$owner, Sys.getpid()) && is_open(server$requests) && is_open(server$replies) &&
    identical(server$surroundings, surroundings())
}

unshuffle_stop <- function() {
  server <- session$server
  session$server <- NULL
  if (!identical(server$owner, Sys.getpid())) {
    # A forked child must neither use its parent's process nor let its connections be collected.
    session$inherited <- c(session$inherited, server)
    return(invisible())
  }
  # A forked child may hold the pipe open. Until it is closed here, the process ID cannot pass to another.
  if (!on_windows() && is_open(server$requests) && !is.null(server$hello)) tools::pskill(server$hello$pid)
  for (connection in list(server$replies, server$requests)) {
    if (is_open(connection)) suppressWarnings(try(close(connection), silent = TRUE))
  }
  unlink(server$folder, recursive = TRUE)
  invisible()
}

.onUnload <- function(libpath) unshuffle_stop() # nolint: object_name_linter.

# deliver starts a process if the last one is out of date, or has died since its last reply.
deliver <- function(request) {
  server <- session$server
  attempt <- function(server) {
    size <- 8 * sum(lengths(Filter(is.numeric, request)))
    most <- server$hello$most_bytes
    if (size > most) refuse("the arrays hold ", size %/% 2^20, " MiB; the limit is ", most / 2^20)
    # Workers record calls there for as long as it exists.
    if (length(request$scripts) > 0L) dir.create(server$calls, showWarnings = FALSE, mode = "700")
    send(server$requests, request)
    server
  }
  delivered <- if (is_current(server)) tryCatch(attempt(server), simpleError = function(e) NULL)
  if (!is.null(delivered)) {
    return(delivered)
  }
  unshuffle_stop()
  attempt(start_server())
}

# verify_calls repeats those that the workers have recorded since, and returns the files of all.
verify_calls <- function(server, carrier, verified) {
  files <- list.files(server$calls, "[.]call$", full.names = TRUE)
  # A user's function that calls the package in the middle of this request needs another process.
  session$server <- NULL
  on.exit({
    unshuffle_stop()
    session$server <- server
  })
  for (file in setdiff(files, verified)) {
    call <- readRDS(file)
    # Its name tells workers to skip the call. A killed session must not leave its data.
    file.create(file)
    carrier$verify(call)
  }
  files
}

await_reply <- function(server, progress, carrier) {
  display <- new_progress(progress)
  on.exit(display$clear())
  on.exit(unlink(server$calls, recursive = TRUE), add = TRUE)
  verified <- character()
  ended <- function(e) refuse("compare ended unexpectedly. ", paste(complaints(server), collapse = "\n"))
  repeat {
    reply <- tryCatch(receive(server$replies), unshuffle_ended = ended)
    if (dir.exists(server$calls)) verified <- verify_calls(server, carrier, verified)
    if (reply$kind != "progress") {
      return(reply)
    }
    display$show(reply$text)
    Sys.sleep(0.001) # R heeds an interrupt here.
  }
}

# exchange returns the reply, even if it is an error.
exchange <- function(verb, fields, progress = TRUE, carrier = new_carrier()) {
  request <- c(list(verb), Filter(Negate(is.null), fields), carrier$fields())
  reply <- NULL
  # After an interrupt the pipes may hold half a message, so the process has to go.
  on.exit(if (is.null(reply)) unshuffle_stop())
  server <- deliver(request)
  reply <- await_reply(server, progress, carrier)
  reply
}

ask <- function(verb, fields, progress = TRUE, carrier = new_carrier()) {
  reply <- exchange(verb, fields, progress, carrier)
  warn_of(reply$notes, reply$note_kinds)
  if (reply$kind == "error") refuse(reply$message)
  reply
}
