# What lm takes as data will do here too.
source("helpers/expect.R")
d <- linked_data(wrong = 60)
naive <- function(...) unshuffle(..., estimator = "naive")

series <- ts(d[c("y", "z", "a")], start = 2001, frequency = 12)
ours <- naive(y ~ a, series)
expect_close(predict(ours, series), predict(lm(y ~ a, series), series))
expect_close(coef(naive(series[, 1:2] ~ time(series))), coef(lm(series[, 1:2] ~ time(series))))
expect_close(unname(residuals(naive(Nile ~ time(Nile)))), as.double(residuals(lm(Nile ~ time(Nile)))))
expect_close(coef(naive(Freq ~ Hair + Eye, HairEyeColor)), coef(lm(Freq ~ Hair + Eye, HairEyeColor)))

d$wait <- as.difftime(d$y, units = "hours")
d$day <- as.Date("2020-01-01") + round(10 * d$y)
expect_close(coef(naive(wait ~ a, d)), coef(lm(wait ~ a, d)))
expect_close(coef(naive(day ~ a, d)), coef(lm(as.double(day) ~ a, d)))
plain <- unshuffle_estimate("naive", d["a"], d["y"])$coefficients
expect_close(c(unshuffle_estimate("naive", series[, "a"], d["wait"])$coefficients), c(plain))

# The words for trusted are the command line's.
d$said <- ifelse(d$checked, "Yes", c("no", " N", "", NA, "FALSE"))
wanted <- unshuffle(y ~ a + b, d, trusted = checked)
for (words in list(d$said, factor(d$said), ~said, "said")) {
  stopifnot(identical(unshuffle(y ~ a + b, d, trusted = words)$in_place, wanted$in_place))
}
expect_error(unshuffle(y ~ a, d, trusted = ward), "trusted has the value \"p\"")

# A level that is left only in dropped rows gets no column.
d$y[d$ward == "p"] <- NA
study <- function(rows) {
  table <- notes_of(unshuffle_compare("naive", data = rows, x = c("a", "ward"), y = "y", h = 20, trials = 2))
  stopifnot(!grepl("collinear", table$notes))
  table$value$estimate[table$value$metric == "b_error"]
}
stopifnot(identical(study(d), study(droplevels(d[d$ward != "p", ]))))
