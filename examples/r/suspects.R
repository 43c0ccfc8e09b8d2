# Told h, this fits B on the rows that look in place, and re-links only the others.
#
#   compare --estimators onestep,examples/r/suspects.R

INFO <- list(summary = "Trimmed least squares, then an exact assignment among the worst rows")

# margin is how many suspects to take for each moved row.
fit <- function(X, Y, h, margin = 1.2, rounds = 20) {
  n <- nrow(X)
  kept <- max(ncol(X), n - ceiling(margin * h))
  trusted <- seq_len(n)
  for (round in seq_len(rounds)) {
    fitted <- X %*% qr.solve(X[trusted, , drop = FALSE], Y[trusted, , drop = FALSE])
    best <- sort(order(rowSums((Y - fitted)^2))[seq_len(kept)])
    converged <- identical(best, trusted)
    trusted <- best
    if (converged) break
  }
  permutation <- seq_len(n)
  suspects <- setdiff(permutation, trusted)
  cost <- -tcrossprod(Y[suspects, , drop = FALSE], fitted[suspects, , drop = FALSE])
  permutation[suspects] <- suspects[assign_rows(cost)]
  list(
    permutation = permutation, coefficients = qr.solve(X[permutation, , drop = FALSE], Y),
    iterations = round, converged = converged
  )
}

# Gives each row a column at the least total cost, by shortest augmenting paths.
assign_rows <- function(cost) {
  n <- nrow(cost)
  column_of <- row_of <- integer(n)
  price <- numeric(n)
  for (root in seq_len(n)) {
    distance <- cost[root, ] + price
    via <- rep(root, n)
    open <- rep(TRUE, n)
    repeat {
      column <- which(open)[which.min(distance[open])]
      open[column] <- FALSE
      row <- row_of[column]
      if (row == 0) break
      onward <- distance[column] + cost[row, ] + price - cost[row, column] - price[column]
      closer <- open & onward < distance
      distance[closer] <- onward[closer]
      via[closer] <- row
    }
    price[!open] <- price[!open] + distance[column] - distance[!open]
    while (column != 0) {
      row <- row_of[column] <- via[column]
      freed <- column_of[row]
      column_of[row] <- column
      column <- freed
    }
  }
  column_of
}
