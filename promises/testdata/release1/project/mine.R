source("helper.R")

INFO <- list(name = "sorter", sources = "notes.txt")

fit <- function(X, Y, B, seed, column = 1L, shrink = 1, trusted = NULL) {
  stopifnot(is.null(trusted), is.integer(seed))
  permutation <- by_rank(Y[, column], (X %*% B)[, column])
  list(permutation = permutation, coefficients = shrink * B, iterations = 1, converged = TRUE)
}
