# Run this from its own folder: Rscript test_NAME.R
source("NAME.R")

set.seed(1)
X <- matrix(rnorm(100 * 5), 100, 5)
B <- matrix(rnorm(5 * 8), 5, 8)
permutation <- c(2, 3, 1, 4:100)
answer <- fit(X, X[permutation, ] %*% B)
stopifnot(answer$permutation == permutation, all.equal(answer$coefficients, B))
cat("ok\n")
