# On a clean file, naive agrees with glm and coxph to six digits.
source("helpers/expect.R")
library(survival)
set.seed(3)
n <- 600
d <- data.frame(age = rnorm(n, 60, 10), ward = gl(3, n / 3), years = runif(n, 1, 5), w = runif(n, 0.5, 2))
d$family <- sample(100, n, replace = TRUE)
risk <- exp(0.06 * (d$age - 60) - 0.5 * (d$ward == "2"))
d$died <- runif(n) < risk / (1 + risk)
d$visits <- rpois(n, risk * d$years)
d$cost <- rgamma(n, 3, 3e-4 / risk)
d$time <- ceiling(6 * rexp(n, risk)) # Whole months make many ties.
d$seen <- runif(n) < 0.7
tight <- list(epsilon = 1e-13, maxit = 100)
digits <- function(ours, theirs) stopifnot(max(abs(ours / theirs - 1)) < 1e-6)
errors <- function(fit) sqrt(diag(vcov(fit)))

models <- list(
  list(died ~ age + ward, binomial), list(factor(died) ~ age * ward, "binomial"),
  list(visits ~ age + ward + offset(log(years)), poisson), list(cost ~ age + ward, Gamma(link = "log")),
  list(visits ~ 0 + ward + age, poisson), list(cost ~ age + offset(1000 * years), gaussian)
)
for (model in models) {
  ours <- unshuffle(model[[1]], d, family = model[[2]], estimator = "naive")
  theirs <- glm(model[[1]], model[[2]], d, control = tight)
  digits(coef(ours), coef(theirs))
  digits(errors(ours), errors(theirs))
  expect_close(summary(ours)$coefficients[, 4], summary(theirs)$coefficients[, 4], 1e-6)
  digits(fitted(ours), fitted(theirs))
  for (type in c("link", "response")) {
    predicted <- lapply(list(ours, theirs), predict, d[1:5, ], type = type, se.fit = TRUE)
    digits(predicted[[1]]$fit, predicted[[2]]$fit)
    digits(predicted[[1]]$se.fit, predicted[[2]]$se.fit)
  }
}

control <- coxph.control(eps = 1e-11, iter.max = 100)
for (formula in c(Surv(time, seen) ~ age + ward, Surv(time, seen) ~ 0 + ward + offset(age / 20))) {
  ours <- unshuffle(formula, d, estimator = "naive")
  theirs <- coxph(formula, d, ties = "efron", control = control)
  digits(coef(ours), coef(theirs))
  digits(errors(ours), errors(theirs))
}
# With weights and clusters ours is a sandwich with a small-sample correction, so it is a little the wider.
ours <- unshuffle(Surv(time, seen) ~ age + ward, d, estimator = "naive", weights = w, cluster = family)
theirs <- coxph(Surv(time, seen) ~ age + ward, d, weights = w, cluster = family, control = control)
digits(coef(ours), coef(theirs))
stopifnot(errors(ours) > errors(theirs), errors(ours) < 1.06 * errors(theirs))

expect_error(unshuffle(cost ~ age, d, family = Gamma), "link inverse")
expect_error(unshuffle(Surv(time, seen) ~ age + strata(ward), d), "strata")
expect_error(unshuffle(Surv(time - 1, time, seen) ~ age, d), "right-censored")
expect_error(unshuffle(Surv(time - 5, seen) ~ age, d), "a time of 0 or more")
expect_error(unshuffle(died ~ I(age + 1000 * died), d, family = binomial), "separates")

# Other packages give for our naive fit what they give for glm's.
ours <- unshuffle(died ~ age + ward, d, family = binomial, estimator = "naive")
theirs <- glm(died ~ age + ward, binomial, d, control = tight)
if (requireNamespace("broom")) {
  digits(broom::tidy(ours, exponentiate = TRUE)$estimate, broom::tidy(theirs, exponentiate = TRUE)$estimate)
  digits(broom::augment(ours)$.fitted, broom::augment(theirs)$.fitted)
  gappy <- transform(d, age = replace(age, 2, NA))
  added <- broom::augment(unshuffle(cost ~ age, gappy, family = "gamma", share = 0.1), gappy)
  stopifnot(which(is.na(added$.fitted)) == 2, ".in_place" %in% names(added), broom::glance(ours)$nobs == n)
}
if (requireNamespace("emmeans")) {
  means <- lapply(list(ours, theirs), function(fit) summary(emmeans::emmeans(fit, "ward", type = "response")))
  digits(as.matrix(means[[1]][c("prob", "SE")]), as.matrix(means[[2]][c("prob", "SE")]))
}
if (requireNamespace("marginaleffects")) {
  slopes <- lapply(list(ours, theirs), marginaleffects::avg_slopes)
  expect_close(slopes[[1]]$estimate, slopes[[2]]$estimate, 1e-6)
  stopifnot(abs(slopes[[1]]$std.error / slopes[[2]]$std.error - 1) < 1e-3)
}
if (requireNamespace("modelsummary")) {
  doubtful <- suppressWarnings(unshuffle(Surv(time, seen) ~ age, d, max_share = 0.1))
  table <- modelsummary::modelsummary(list(doubtful), "data.frame", statistic = "conf.int", fmt = 4)
  stopifnot(sprintf("[%.4f, %.4f]", confint(doubtful)[1], confint(doubtful)[2]) %in% table[[4]])
  stopifnot("doubtful" %in% table[[4]])
}
unshuffle_stop()
