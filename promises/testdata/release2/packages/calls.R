# The calls that docs/r.md and the help pages gave. Run it in a copy of ../project.
library(unshuffle)
d <- read.csv("linked.csv")

fit <- unshuffle(pressure ~ dose + age, d, blocks = ward, trusted = checked, scores = score, with_y = age)
parts <- c(
  "coefficients", "sigma", "moved_share", "moved_share_low", "moved_share_high", "trust", "doubts", "notes",
  "permutation", "in_place", "link_probability", "links", "sensitivity"
)
stopifnot(
  inherits(fit, "unshuffle"), parts %in% names(fit), fit$trust == "ok", abs(coef(fit)[-1] - c(-2, 0.3)) < 0.1,
  identical(names(coef(fit)), c("(Intercept)", "dose", "age")), sort(fit$permutation) == 1:160,
  c("status", "partner") %in% names(fit$links), dim(vcov(fit)) == 3, dim(coef(summary(fit))) == 3:4,
  colnames(confint(fit, "dose", level = 0.9)) == c("5 %", "95 %"), nobs(fit) == 160, df.residual(fit) > 0,
  colnames(predict(fit, data.frame(dose = 10, age = 50), interval = "confidence")) == c("fit", "lwr", "upr"),
  sd(residuals(fit, relinked = TRUE)) < sd(residuals(fit)), length(fitted(fit)) == 160, sigma(fit) > 0,
  nrow(model.frame(fit)) == 160, ncol(model.matrix(fit)) == 3, formula(fit) == (pressure ~ dose + age),
  any(grepl("dose", capture.output(print(fit), summary(fit))))
)
pdf(NULL)
plot(fit, which = 1:2, response = 1)
both <- update(fit, cbind(pressure, pulse) ~ .,
  blocks = ~ward, with_y = "age", estimator = "mixture", max_share = 0.4, level = 0.9, bootstrap = 20, seed = 2,
  workers = 1, threads = 1, timeout = "10m", progress = FALSE
)
stopifnot(dim(coef(both)) == 3:2, dim(confint(both)) == c(6, 2))

model <- pulse ~ poly(dose, 2) + factor(ward) * age
sums <- list(`factor(ward)` = "contr.sum")
ours <- unshuffle(model, d, age > 25, na.exclude, contrasts = sums, estimator = "naive")
theirs <- lm(model, d, age > 25, na.action = na.exclude, contrasts = sums)
stopifnot(all.equal(predict(ours, d, TRUE, "prediction", 0.9), predict(theirs, d, TRUE, interval = "p", level = 0.9)))

set.seed(1)
X <- matrix(rnorm(2000), 200)
moved <- c(20:1, 21:200)
Y <- X[moved, ] + rnorm(2000, sd = 0.1)
answer <- unshuffle_estimate("oracle-b", X, Y, B = diag(10), blocks = rep(1:2, each = 100), seed = 2)
stopifnot(answer$permutation == moved, c("coefficients", "extras", "notes", "seconds") %in% names(answer))

penalty <- 5
ridge <- function(X, Y) list(coefficients = solve(crossprod(X) + diag(penalty, ncol(X)), crossprod(X, Y)))
attr(ridge, "INFO") <- list(summary = "shrinks")
generate <- function(seed, n) {
  X <- cbind(sample(n), 1)
  list(X = X, Y = X %*% 1:2, B = 1:2)
}
score <- function(data, estimate) list(total = sum(estimate$coefficients))
results <- unshuffle_compare(list("onestep", ridge), n = 30, p = 2, m = 2, snr = 5, trials = 3, workers = 1)
errors <- subset(results, metric == "b_error", c(estimator, snr, estimate, low, high))
stopifnot(errors$estimator == c("onestep", "ridge"), abs(errors$estimate - c(0.083414, 0.285964)) < 1e-6)
results <- unshuffle_compare(list(mine = ridge),
  generator = generate, metrics = score, n = 30, h = 0, trials = 2, workers = 1, out = "r-functions"
)
truth <- generate(1, 30)
stopifnot(all.equal(results$estimate[results$metric == "total"], sum(ridge(truth$X, truth$Y)$coefficients)))
results <- unshuffle_compare("naive", data = d, x = c("dose", "age"), y = "pulse", h = 10, trials = 3)
stopifnot("b_error" %in% results$metric, nrow(unshuffle_compare(study = "links.yaml", trials = 2)) > 0)
stopifnot(inherits(tryCatch(unshuffle_compare("nonesuch"), error = identity), "unshuffle_error"))
unshuffle_stop()
