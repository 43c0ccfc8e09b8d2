# A generator for compare. Replace the body of generate with your own model.

INFO <- list(summary = "Gaussian data in which some rows have five times the noise")

# Returns X (n by p), Y (n by m) and B (p by m), correctly linked. compare then moves h rows.
# compare has called set.seed. An argument without a default is an axis: n, p, m, h, and snr or sigma.
# One with a default is a parameter of your own: PLUGIN:outliers=0.2.
generate <- function(n, p, m, snr, outliers = 0.1) {
  X <- matrix(rnorm(n * p), n, p)
  B <- matrix(rnorm(p * m), p, m)
  sigma <- sqrt(sum(B^2) / (m * snr))
  gain <- ifelse(runif(n) < outliers, 5, 1)
  noise <- sigma * gain * matrix(rnorm(n * m), n, m)
  list(X = X, Y = X %*% B + noise, B = B, sigma = sigma)
}
