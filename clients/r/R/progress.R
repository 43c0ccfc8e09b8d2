# Shows how a long call is going.

# A call is long after this many seconds. A log gets a further line only now and then.
quiet_seconds <- 2
log_seconds <- 20

new_progress <- function(wanted) {
  now <- function() proc.time()[["elapsed"]]
  state <- new.env()
  state$due <- if (wanted) now() + quiet_seconds else Inf
  state$width <- 0L
  show <- function(text) {
    line <- paste("unshuffle:", text)
    if (now() < state$due) {
      return()
    }
    if (interactive()) {
      state$width <- max(state$width, nchar(line))
      message("\r", formatC(line, width = -state$width), appendLF = FALSE)
    } else {
      state$due <- now() + log_seconds
      message(line)
    }
  }
  clear <- function() if (state$width > 0L) message("\r", strrep(" ", state$width), "\r", appendLF = FALSE)
  list(show = show, clear = clear)
}
