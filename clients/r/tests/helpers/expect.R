library(unshuffle)
options(warn = 2)

expect_error <- function(code, pattern) {
  message <- tryCatch(paste("no error, but a", class(code)[1]), error = conditionMessage)
  if (!grepl(pattern, message)) stop("wanted an error like '", pattern, "', and got: ", message)
}

# notes_of returns the value of the code, with the notes that it warned of.
notes_of <- function(code) {
  seen <- new.env()
  value <- withCallingHandlers(code, unshuffle_note = function(note) {
    seen$notes <- c(seen$notes, conditionMessage(note))
    invokeRestart("muffleWarning")
  })
  list(value = value, notes = paste(seen$notes, collapse = "\n"))
}

expect_close <- function(ours, theirs, tolerance = 1e-9) {
  verdict <- all.equal(ours, theirs, tolerance = tolerance)
  if (!isTRUE(verdict)) stop(deparse1(substitute(ours)), ": ", paste(verdict, collapse = "; "))
}

# R may misread the last bit of a printed number.
expect_printed <- function(ours, printed) {
  stopifnot(length(ours) == length(printed), identical(c(is.na(unname(ours))), is.na(printed)))
  stopifnot(ours == printed | abs(ours - printed) <= .Machine$double.eps * abs(printed) | is.na(ours))
}

command_csv <- function(...) {
  read.csv(text = system2(unshuffle:::find_program(), c(..., "--format=csv"), stdout = TRUE, stderr = FALSE))
}

# Its numbers are multiples of 1/1024, which a file holds exactly.
linked_data <- function(n = 240, wrong = 0) {
  set.seed(1)
  draw <- function(sd = 1) round(1024 * rnorm(n, sd = sd)) / 1024
  d <- data.frame(a = draw(), b = draw(), ward = gl(3, n / 3, labels = c("p", "q", "r")), score = draw())
  d$y <- 1 + 2 * d$a - d$b + (d$ward == "q") + draw(0.2)
  d$z <- d$a + d$b + draw(0.2)
  moved <- seq_len(wrong)
  d[moved, c("y", "z")] <- d[rev(moved), c("y", "z")]
  d$checked <- seq_len(n) > n - 20
  d
}
