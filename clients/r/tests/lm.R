# On a clean file, naive agrees with lm.
source("helpers/expect.R")
d <- linked_data()
d$level <- cut(d$b, 4, ordered_result = TRUE)
d$twice <- 2 * d$a
new <- transform(d[c(5, 100, 101), ], a = c(0.5, NA, 3), ward = as.character(ward))
gappy <- d
gappy$y[c(2, 50)] <- NA
gappy$b[7] <- NA

agree <- function(ours, theirs) {
  expect_close(coef(ours), coef(theirs))
  expect_close(vcov(ours), vcov(theirs))
  expect_close(fitted(ours), fitted(theirs))
  expect_close(residuals(ours), residuals(theirs))
  expect_close(predict(ours), predict(theirs))
  expect_close(predict(ours, new), predict(theirs, new))
  expect_close(confint(ours), confint(theirs))
  expect_close(confint(ours, level = 0.8), confint(theirs, level = 0.8))
  expect_close(sigma(ours), sigma(theirs))
  expect_close(df.residual(ours), df.residual(theirs))
  stopifnot(nobs(ours) == NROW(theirs$residuals))
}

degree <- 3
for (formula in c(y ~ a, y ~ poly(a, degree) + ward * b, log(y + 20) ~ level + scale(a), y ~ 0 + ward + a)) {
  ours <- unshuffle(formula, d, estimator = "naive")
  theirs <- lm(formula, d)
  agree(ours, theirs)
  expect_close(coef(summary(ours)), coef(summary(theirs)))
  for (interval in c("confidence", "prediction")) {
    expect_close(
      predict(ours, new, se.fit = TRUE, interval = interval, level = 0.9),
      predict(theirs, new, se.fit = TRUE, interval = interval, level = 0.9)
    )
  }
}
agree(unshuffle(cbind(y, z) ~ a + ward, d, estimator = "naive"), lm(cbind(y, z) ~ a + ward, d))
for (action in c(na.omit, na.exclude)) {
  agree(unshuffle(y ~ a + b, gappy, na.action = action, estimator = "naive"), lm(y ~ a + b, gappy, na.action = action))
}
expect_error(unshuffle(y ~ a, gappy, na.action = na.fail), "missing values")
sums <- list(ward = "contr.sum")
agree(
  unshuffle(y ~ a + ward, d, subset = ward != "r", contrasts = sums, estimator = "naive"),
  lm(y ~ a + ward, d, subset = ward != "r", contrasts = sums)
)
agree(with(d, unshuffle(y ~ a, estimator = "naive")), with(d, lm(y ~ a)))
ours <- unshuffle(y ~ a, d, estimator = "naive")
agree(update(ours, . ~ . + b), lm(y ~ a + b, d))
agree(unserialize(serialize(ours, NULL)), lm(y ~ a, d))

for (formula in c(y ~ a + twice + b, y ~ 0 + a + twice + b, cbind(y, z) ~ 0 + ward + a + I(ward == "q") + twice)) {
  ours <- unshuffle(formula, d, estimator = "naive")
  theirs <- lm(formula, d)
  expect_close(coef(ours), coef(theirs))
  expect_close(vcov(ours), vcov(theirs))
  expect_close(vcov(ours, complete = FALSE), vcov(theirs, complete = FALSE))
  expect_close(confint(ours, level = 0.5), confint(theirs, level = 0.5))
  expect_close(fitted(ours), fitted(theirs))
  expect_close(df.residual(ours), df.residual(theirs))
  expect_close(predict(ours, d, type = "response"), fitted(theirs))
}

# An empty cell of an interaction cannot be predicted, whatever the contrasts, and the others can.
cells <- expand.grid(ward = levels(d$ward), checked = c(FALSE, TRUE))
for (formula in c(y ~ ward * checked, y ~ 0 + ward:checked, y ~ ordered(ward) * checked)) {
  ours <- notes_of(predict(unshuffle(formula, d, estimator = "naive"), cells, interval = "confidence"))
  stopifnot(is.na(ours$value[4:5, ]), grepl("^2 of 6 predictions cannot be estimated", ours$notes))
  expect_close(ours$value[-(4:5), ], predict(lm(formula, d), cells[-(4:5), ], interval = "confidence"))
}

# Where the covariance's entries cancel, an interval is withheld and not guessed.
d$year <- 2000 + 10 * d$a
far <- unshuffle(y ~ year + I(year^2) + I(year^3), d, estimator = "naive")
predicted <- notes_of(predict(far, data.frame(year = 2001), interval = "confidence"))
stopifnot(is.na(predicted$value[, "lwr"]), grepl("centring", predicted$notes))
