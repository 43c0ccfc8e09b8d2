# An estimator for compare. Replace the body of fit with your own method.

INFO <- list(summary = "Least squares and greedy matching, in turn")

# X is n by p and Y is n by m. permutation[i] is the row of X that row i of Y belongs to.
# An argument with a default is a parameter: PLUGIN:rounds=5. Add an argument named
# seed for your own randomness, or B, permutation, sigma or h to be told that truth.
fit <- function(X, Y, rounds = 3) {
  permutation <- seq_len(nrow(X))
  coefficients <- qr.solve(X, Y)
  for (round in seq_len(rounds)) {
    permutation <- match_greedily(Y, X %*% coefficients)
    coefficients <- qr.solve(X[permutation, , drop = FALSE], Y)
  }
  list(permutation = permutation, coefficients = coefficients)
}

# Gives each row of Y the nearest free row of fitted, the closest pairs first.
match_greedily <- function(Y, fitted) {
  distances <- outer(rowSums(Y^2), rowSums(fitted^2), "+") - 2 * tcrossprod(Y, fitted)
  permutation <- integer(nrow(Y))
  for (i in order(apply(distances, 1, min))) {
    permutation[i] <- which.min(distances[i, ])
    distances[, permutation[i]] <- Inf
  }
  permutation
}
