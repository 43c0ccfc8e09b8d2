INFO <- list(name = "pirate", lower_is_better = "far")

generate <- function(seed, n) {
  X <- matrix(rnorm(2 * n), n)
  permutation <- c(4:1, 5:n)
  list(X = X, Y = (X %*% c(2, 1))[permutation] + rnorm(n, sd = 0.01), B = c(2, 1), permutation = permutation)
}

fit <- function(X, Y, blocks, shrink = 1) {
  list(
    permutation = seq_len(nrow(X)), coefficients = shrink * qr.solve(X, Y),
    extras = list(first_block = min(blocks, 9))
  )
}

score <- function(data, estimate, within = 0.1) {
  list(far = max(abs(estimate$coefficients - data$B)) > within, moved = data$h, absent = NA)
}
