# Known rates, clusters and weights, and what a doubtful fit still gives.
library(unshuffle)

# The slope is 1, the signal is weak, and the first 900 links are wrong.
set.seed(29)
rows <- seq_len(3000)
d <- data.frame(x = rnorm(3000), p = ifelse(rows <= 1800, 0.5, 1), site = rows %% 50)
d$y <- (d$x + rnorm(3000, sd = 1.6))[c(2:900, 1, 901:3000)]
d$checked <- ifelse(rows %% 10 == 0, ifelse(rows <= 900, "no", "yes"), NA)

said <- tryCatch(unshuffle(y ~ x, d, estimator = "mixture"), warning = conditionMessage)
doubtful <- suppressWarnings(unshuffle(y ~ x, d, estimator = "mixture"))
narrower <- confint(doubtful, "x", level = 0.5)
stopifnot(
  grepl("^doubtful: .*audit", said), doubtful$ceiling > 0.3, coef(doubtful)[["x"]] < 0.8,
  narrower[2L] > 1, narrower[2L] < confint(doubtful, "x")[2L],
  any(grepl("Intervals for any share up to", capture.output(summary(doubtful))))
)

for (fit in list(
  unshuffle(y ~ x, d, share = 0.3), unshuffle(y ~ x, d, probability = p), unshuffle(y ~ x, d, audit = checked)
)) {
  ends <- confint(fit, "x")
  stopifnot(fit$trust == "ok", nobs(fit) == 3000L, ends[1L] > 0.8, ends[1L] < 1, ends[2L] > 1)
}

weighted <- unshuffle(y ~ x, d, estimator = "naive", weights = 1 + site, cluster = site)
stopifnot(all.equal(coef(weighted), coef(lm(y ~ x, d, weights = 1 + site))), df.residual(weighted) <= 49)
unshuffle_stop()
