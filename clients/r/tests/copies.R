# A function gives in the workers what it gives here, or is refused.
source("helpers/expect.R")
options(keep.source = TRUE)
X <- matrix(1:2)
value_of <- function(f) c(unshuffle_estimate(f, X, X)$coefficients)
small <- function(...) notes_of(unshuffle_compare(..., n = 20, p = 3, m = 1, snr = 5, trials = 2, workers = 1))

# Each of these would find another value in a worker, or none, if it were not copied.
pi <- 0.25
letters <- 1:3
month.abb <- 5 # nolint: object_name_linter.
LETTERS <- 7
model <- y ~ 0 + I(pi * x)
quoted <- quote(length(letters))
settings <- new.env()
settings$read <- function() nchar(month.abb[1])
makeActiveBinding("live", function() length(LETTERS), settings)
format.tally <- function(x, ...) "11"
`first<-` <- function(x, value) replace(x, 1, value)
max <- function(...) 13
with_dots <- (function(...) function() sum(...))(17, 19)
options(own.rate = 23, contrasts = c("contr.sum", "contr.poly"))
ways <- function(X, Y, max = TRUE) {
  month.name <- length(month.name) # nolint: object_name_linter.
  if (nrow(X) > 2) state.abb <- 1 # nolint: object_name_linter.
  inner <- function(size = length(precip)) size
  first(X) <- 29
  list(coefficients = 1, extras = list(
    formula = coef(lm(model, list(x = 1:2, y = 1:2)))[[1]], quoted = eval(quoted), closure = settings$read(),
    active = settings$live, method = as.double(format(structure(1, class = "tally"))), replaced = X[1], hidden = max(1),
    dots = with_dots(), option = getOption("own.rate", 0), reassigned = month.name, branch = length(state.abb),
    default = inner(), spelt = length(base::get("rivers")), contrasts = sum(model.matrix(~ gl(3, 1)))
  ))
}
month.name <- state.abb <- precip <- rivers <- 1:4 # nolint: object_name_linter.
wanted <- ways(X, X)$extras
expect_close(unshuffle_estimate(ways, X, X)$extras[names(wanted)], wanted)

# An option that the code does not name is not copied, and so the function is refused.
options(own.hidden = 7)
hidden <- function() c(options()$own.hidden, 1)[1]
differs <- "for \\S+ in this session but \\S+ in a worker"
expect_error(value_of(function(X, Y) list(coefficients = hidden())), "gives 7 for coefficients in this session but 1")
expect_error(value_of(function(X, Y) list(coefficients = 1, extras = c(value = hidden()))), differs)
expect_error(unshuffle(y ~ a, linked_data(), estimator = function(X, Y) list(coefficients = hidden())), differs)
at_size <- function(X, Y) list(coefficients = diag(3) %*% X[1, ] * if (nrow(X) == 20) hidden() else 1)
expect_error(small(at_size), differs)
stopifnot(nrow(small(at_size, unrepeatable = "at_size")$value) > 0)
expect_error(small("naive", metrics = function(data, estimate) list(value = hidden())), differs)
drawing <- function(seed) list(X = matrix(rnorm(9)), Y = rnorm(9), B = hidden())
expect_error(unshuffle_compare("naive", generator = drawing, trials = 2, workers = 1), differs)
expect_error(value_of(function(X, Y) list(coefficients = stopifnot(hidden() == 1), permutation = 1:2)), "fails in this")
expect_error(value_of(function(X, Y) list(coefficients = Sys.getpid())), "other answers for one seed")

# The check leaves the session as it was, and a function that cannot run in a fork is checked all the same.
calls <- 0
restless <- function(X, Y) {
  calls <<- calls + 1 # nolint: assignment_linter.
  warning("a call")
  list(coefficients = runif(1) + calls, extras = c(process = Sys.getpid(), seconds = system.time(1, FALSE)[[3]]))
}
fussy <- function(X, Y) {
  if (parallel:::isChild()) tools::pskill(Sys.getpid(), tools::SIGKILL)
  list(coefficients = runif(1) + unshuffle_estimate("naive", X, Y)$coefficients)
}
set.seed(5, "L'Ecuyer-CMRG")
before <- .Random.seed
expect_close(value_of(restless), value_of(fussy))
stopifnot(calls == 0, identical(.Random.seed, before))
rm(.Random.seed)
stopifnot(value_of(fussy) > 1, !exists(".Random.seed"))

# Only what is used is stored, for its owner alone, and it keeps its results in a new session.
folder <- tempfile()
dir.create(folder)
writeLines(con = file.path(folder, "session.R"), '
  setwd(commandArgs(TRUE)[1])
  options(keep.source = TRUE, own.token = "a-secret")
  .libPaths(c(tempdir(), .libPaths()))
  password <- total <- rate <- paste("a-secret", Sys.getpid())
  eval(parse(text = "make <- function(token) { # a-secret
    force(token)
    model <- y ~ sapply(x, function(v) { v })
    fitted <- lm(model, list(x = 1:3, y = c(1, 3, 2)))
    block <- quote({ 1 })
    box <- new.env()
    box$rate <- nchar
    box$count <- function(text = function() { \'is-used\' }) { for (i in 1:2) total <- nchar(text()); total }
    function(X, Y, password = 1) {
      rate <- box$rate(password) + box$count() + eval(block) + predict(fitted, list(x = 1)) + runif(1)
      stopifnot(length(.Random.seed) > 1)
      list(coefficients = rep(rate, ncol(X)))
    }
  }"))
  mine <- make(password)
  for (i in seq_len(commandArgs(TRUE)[2])) mine(diag(2))
  table <- unshuffle::unshuffle_compare(mine, n = 20, p = 2, m = 1, snr = 5, trials = 2, workers = 1, out = "results")
')
for (rehearsals in c(0, 5)) {
  words <- c(file.path(folder, "session.R"), folder, rehearsals)
  stopifnot(system2(file.path(R.home("bin"), "Rscript"), words, env = "R_TESTS=") == 0)
}
stopifnot(length(list.files(file.path(folder, "results"), "jsonl$")) == 1)
files <- list.files(file.path(folder, "results/functions"), full.names = TRUE)
holds <- function(text) length(grepRaw(text, unlist(lapply(files, readBin, "raw", 1e7)))) > 0
stopifnot(holds("is-used"), !holds("a-secret"))
stopifnot(format(file.mode(files)) == "600", format(file.mode(dirname(files))) == "700")
