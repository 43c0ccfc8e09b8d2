# Starts the compare process, and opens the connections server$requests and server$replies to it.

# Base R's pipes go one way, so replies come through a named one.
connect_by_fifo <- function(server, program) {
  replies <- file.path(server$folder, "replies")
  close(fifo(replies, "w+b"))
  server$requests <- pipe(open = "wb", sprintf(
    "exec %s __client >%s 2>%s", shQuote(program), shQuote(replies), shQuote(file.path(server$folder, "complaints"))
  ))
  server$replies <- file(replies, "rb", raw = TRUE)
}

# On Windows pipe() would open a console window. So the process makes two named pipes, and lists them in a file.
connect_by_names <- function(server, program) {
  listing <- file.path(server$folder, "pipes")
  errors <- file.path(server$folder, "complaints")
  system2(program, c("__client", shQuote(listing)), stdout = FALSE, stderr = errors, wait = FALSE)
  # A virus scanner may hold up a program's first start.
  deadline <- Sys.time() + 60
  while (!file.exists(listing) && !isTRUE(file.size(errors) > 0) && Sys.time() < deadline) Sys.sleep(0.01)
  if (!file.exists(listing)) {
    refuse(
      program, " did not start as this package expects (it said \"", c(complaints(server), "")[1L],
      "\"); take both from one release"
    )
  }
  paths <- readLines(listing)
  server$requests <- file(paths[1L], "wb", raw = TRUE)
  server$replies <- file(paths[2L], "rb", raw = TRUE)
}

# with_variables evaluates code with these in the environment, which is the only way to pass them on under Windows.
with_variables <- function(variables, code) {
  usual <- Sys.getenv(names(variables), unset = NA, names = TRUE)
  on.exit({
    Sys.unsetenv(names(variables))
    if (!all(is.na(usual))) do.call(Sys.setenv, as.list(usual[!is.na(usual)]))
  })
  do.call(Sys.setenv, as.list(variables))
  code
}
