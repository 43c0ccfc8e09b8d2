# A fit has the command line's numbers, and bad input gets its messages.
source("helpers/expect.R")
d <- linked_data(wrong = 60)
d$checked[1] <- NA
d$score[c(70, 240)] <- NA
file <- tempfile(fileext = ".csv")
write.csv(d, file, row.names = FALSE)

fit <- unshuffle(cbind(y, z) ~ a + ward + b, d, trusted = checked, scores = score, blocks = ward, level = 0.9)
printed <- command_csv(
  "fit", file, "--x=a,ward,b --y=y,z --trusted=checked --scores=score --block-by=ward --level=0.9 --estimators=auto"
)
stopifnot(nobs(fit) == 239)
expect_printed(c(coef(fit)), printed$estimate)
expect_printed(confint(fit)[, 1], printed$low)
expect_close(unname(sqrt(diag(vcov(fit)))), printed$standard_error, 1e-14)
stopifnot(mean(fit$permutation[1:60] == 60:1) > 0.5, sum(fit$links$partner == 61 - 1:239, na.rm = TRUE) > 15)
stopifnot(sd(residuals(fit, relinked = TRUE)) < 0.25, sd(residuals(fit)) > 0.5)
for (again in list(update(fit, blocks = "ward", scores = ~score), update(fit, blocks = d$ward, trusted = "checked"))) {
  stopifnot(identical(coef(again), coef(fit)))
}
shown <- capture.output(print(fit), print(summary(fit)))
stopifnot(sum(grepl("^Wrong links: 2", shown)) == 2, "Coefficients for z:" %in% shown)
drawing <- tempfile(fileext = ".pdf")
pdf(drawing, compress = FALSE)
plot(fit, response = "z")
stopifnot(par("mfrow") == 1)
invisible(dev.off())
# A circle is four curves.
stopifnot(sum(grepl(" c$", readLines(drawing), useBytes = TRUE)) >= 4 * sum(fit$in_place >= 0.5))

# The columns that came with the responses go last in the program, and come back in their places.
fit <- unshuffle(y ~ score + a + b, d, with_y = score, estimator = "mixture", bootstrap = 20, seed = 3)
printed <- command_csv("fit", file, "--x=score,a,b --y=y --with-y=score --estimators=mixture --bootstrap=20 --seed=3")
expect_printed(confint(fit)[c(1, 3, 4, 2), 2], printed$high[1:4])
degree <- 2
curved <- unshuffle(y ~ poly(a, degree) + b, d, with_y = ~a, estimator = "naive")
stopifnot(identical(curved$with_y, c(FALSE, TRUE, TRUE, FALSE)))

coin <- notes_of(unshuffle(I(y > 1) ~ a, d, estimator = "mixture"))
stopifnot(grepl("^doubtful", coin$notes[1L]), coin$value$trust == "doubtful")
stopifnot(is.na(notes_of(vcov(coin$value))$value), any(grepl("^DOUBTFUL", capture.output(summary(coin$value)))))

expect_error(unshuffle(y ~ 1, d), "needs a predictor")
expect_error(unshuffle(~a, d), "needs a response")
expect_error(unshuffle(ward ~ a, d), "real numbers")
expect_error(unshuffle(y ~ a * b, d, with_y = b), "a:b mixes")
expect_error(unshuffle(y ~ a, d, with_y = score), "score is not among")
expect_error(unshuffle(y ~ a, d, trusted = seq_len(240)), "not the rows' numbers")
expect_error(unshuffle(y ~ a, d, blocks = 1:3), "lengths differ")
expect_error(unshuffle(y ~ a, d, max_share = 5), "^max_share 5: use")
expect_error(unshuffle(y ~ a, d, estimator = "mixtur"), "did you mean")
expect_error(unshuffle(y ~ I(1 / (a - a[9])), d, subset = -1), "row 9 has \\+Inf")
expect_error(predict(fit, d, interval = "prediction"), "Gaussian")
expect_error(predict(fit, d, type = "terms"), "has \"link\" and \"response\"")
expect_error(residuals(fit, type = "partial"), "no argument type")
expect_error(residuals(fit, "partial"), "TRUE or FALSE")
expect_error(model.matrix(fit, d), "no argument there")
expect_error(unshuffle(y ~ a, d, scores = score + b), "write ~ score \\+ b")
