# A Y longer than X: h rows are shuffled, and strangers, which have no partner, are added at the end.

INFO <- list(
  summary = "Strangers among the responses, left over by mutual nearest neighbours",
  uses = c("surplus", "foreign")
)

generate <- function(n, p, m, h, snr, strangers = 10) {
  X <- matrix(rnorm((n + strangers) * p), ncol = p)
  B <- matrix(rnorm(p * m), p, m)
  sigma <- norm(B, "F") / sqrt(m * snr)
  origin <- seq_len(n + strangers)
  moved <- sample(n, h)
  origin[sort(moved)] <- moved
  Y <- X[origin, , drop = FALSE] %*% B + rnorm(length(origin) * m, sd = sigma)
  is_stranger <- origin > n
  list(
    X = X[seq_len(n), , drop = FALSE], Y = Y, B = B, sigma = sigma,
    permutation = replace(origin, is_stranger, NA), tasks = c("surplus", "foreign"),
    is_stranger = is_stranger
  )
}

# fit takes B from the half of the first n rows that fit best, and links rows that are each other's nearest.
fit <- function(X, Y, rounds = 10) {
  n <- nrow(X)
  best <- seq_len(n)
  for (round in seq_len(rounds)) {
    B <- qr.solve(X[best, , drop = FALSE], Y[best, , drop = FALSE])
    best <- order(rowSums((Y[seq_len(n), , drop = FALSE] - X %*% B)^2))[seq_len(max(n / 2, ncol(X)))]
  }
  distances <- apply(X %*% B, 1, function(fitted) colSums((t(Y) - fitted)^2))
  nearest <- apply(distances, 1, which.min)
  mutual <- apply(distances, 2, which.min)[nearest] == seq_len(nrow(Y))
  list(permutation = replace(nearest, !mutual, NA), coefficients = B)
}

# score reads is_stranger, a further key of the generator's result.
score <- function(data, estimate) {
  if (is.null(estimate$permutation)) {
    return(list())
  }
  list(strangers_found = all(is.na(estimate$permutation[data$is_stranger])))
}
