# A metric for compare. Replace the body of score with your own measures.

INFO <- list(summary = "The largest error in a coefficient")

# data has X, Y, B, permutation, sigma and h. estimate has what the estimator returned.
# Each name becomes a metric: a number is averaged, and a logical is a share of the trials.
# An argument with a default is a parameter: PLUGIN:within=0.05.
score <- function(data, estimate, within = 0.1) {
  if (is.null(estimate$coefficients)) {
    return(list())
  }
  largest <- max(abs(estimate$coefficients - data$B))
  list(largest_error = largest, all_close = largest <= within)
}
