# Estimates and comparisons have the command line's numbers, and functions travel with what they use.
source("helpers/expect.R")
folder <- tempfile()
cell <- "--n=80 --p=3 --m=3 --snr=0.30000000000000004 --seed=4"
system2(unshuffle:::find_program(), c("replay --trial=0 --export", folder, cell), stderr = FALSE)
read_array <- function(name) {
  bytes <- readBin(file.path(folder, name), "raw", 1e6)
  matrix(readBin(tail(bytes, 8 * 240), "double", 240), 80, byrow = TRUE)
}
X <- read_array("X.npy")
Y <- read_array("Y.npy")
truth <- read.csv(file.path(folder, "permutation.csv"), header = FALSE)[[1]] + 1
answer <- unshuffle_estimate("onestep", X, Y)
files <- file.path(folder, c("X.npy", "Y.npy"))
printed <- command_csv("fit --raw --estimators=onestep", files[1], "--y-file", files[2])
expect_printed(c(answer$coefficients), printed$estimate)
expect_close(unname(coef(lm(Y ~ 0 + X[answer$permutation, ]))), answer$coefficients)
told <- unshuffle_estimate("oracle-pi", data.frame(X), Y[, 1], permutation = truth)
expect_close(told$coefficients, setNames(qr.solve(X[truth, ], Y[, 1]), c("X1", "X2", "X3")))
expect_error(unshuffle_estimate("oracle-pi", X, Y, permutation = truth - 1), "R from 1")
expect_error(unshuffle_estimate("oracle-b", X, Y), "must be told B")
expect_error(unshuffle_estimate("naive", X, replace(Y, 1, NA)), "Y holds NaN")

table <- unshuffle_compare(c("onestep", "naive"), n = 80, p = 3, m = 3, snr = 0.1 + 0.2, seed = 4, trials = 5)
printed <- command_csv("--estimators=onestep,naive --trials=5", cell)
stopifnot(identical(names(table), names(printed)), identical(table$metric, printed$metric))
stopifnot(identical(table$n, printed$n), table$snr == 0.1 + 0.2)
accuracy <- !grepl("time|seconds", table$metric)
for (column in c("estimate", "low", "high")) expect_printed(table[accuracy, column], printed[accuracy, column])
expect_error(unshuffle_compare(h = 1), "one row cannot move alone")
expect_error(unshuffle_compare("naive", 500), "by name")

d <- linked_data()
file <- tempfile(fileext = ".csv")
write.csv(d, file, row.names = FALSE)
errors <- function(table) with(table[table$metric == "b_error", ], setNames(estimate, estimator))
on_data <- function(data) notes_of(unshuffle_compare("naive", data = data, x = c("a", "ward"), y = "y", trials = 3))
stopifnot(identical(errors(on_data(d)$value), errors(on_data(file)$value)))

small <- function(...) notes_of(unshuffle_compare(..., n = 20, p = 2, m = 2, snr = 5, trials = 2, workers = 1))
library(tools)
c <- 1
power <- function(k) if (k == 0) nchar(toTitleCase("a")) else c * power(k - 1)
make <- function(factor, unused) {
  function(X, Y) {
    result <- diag(c(2, 2)) / 2 * (1 + factor * power(2))
    list(coefficients = result)
  }
}
naive <- make(1)
expect_close(errors(small(list(naive, `my own` = make(3)))$value), c(naive = 1, `my own` = 3))
stopifnot(identical(names(errors(small(list("naive", naive))$value)), c("naive", "naive-1")))

results <- tempfile()
runs <- function() length(list.files(results, "jsonl$"))
result <- small(naive, out = results)
for (i in 1:5) naive(X, Y) # R compiles a function that it has called.
result <- small(naive, out = results)
stopifnot(runs() == 1)
c <- 2
result <- small(naive, out = results)
stopifnot(runs() == 2, grepl("kept but not used", result$notes))
expect_close(errors(result$value), c(naive = 4))

exact <- function(seed, n) {
  X <- matrix(rnorm(n))
  list(X = X, Y = 7 * X, B = matrix(7))
}
size <- function(data, estimate) list(size = sum(estimate$coefficients))
table <- unshuffle_compare("naive", generator = exact, metrics = size, n = 9, h = 0, trials = 2, workers = 1)
expect_close(table$estimate[table$metric == "size"], 7)
failure <- tryCatch(small(list("naive", broken = function(X, Y) stop("no luck"))), unshuffle_error = identity)
stopifnot(grepl("broken failed every trial", failure$message), "naive" %in% failure$table$estimator)
