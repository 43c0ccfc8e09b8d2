# Predictions, in the shapes that lm gives them.

# nolint start: object_name_linter.
predict.unshuffle <- function(object, newdata = NULL, se.fit = FALSE, interval = c("none", "confidence", "prediction"),
                              level = object$level, type = "response", na.action = stats::na.pass, ...) {
  # nolint end
  refuse_more("predict", ...)
  interval <- match.arg(interval)
  if (!identical(pmatch(type, "response"), 1L)) refuse("type ", deparse1(type), ": this fit has only \"response\"")
  x <- if (is.null(newdata)) object$x else new_matrix(object, newdata, na.action)
  omitted <- if (is.null(newdata)) object$na.action else attr(x, "na.action")
  x <- estimable_rows(object$aliases, x)
  means <- mean_at(object, x)
  padded <- function(values) stats::napredict(omitted, structure(values, dimnames = dimnames(means)))
  fit <- one_or_many(padded(means))
  if (interval == "none" && !se.fit) {
    return(fit)
  }
  if (nrow(x) == 0L) refuse("newdata has no rows")
  reply <- combine(object, x, level, if (interval == "prediction") gaussian_noise(object))
  if (interval != "none") {
    ends <- list(fit = padded(means), lwr = padded(reply$low), upr = padded(reply$high))
    fit <- if (ncol(means) == 1L) do.call(cbind, lapply(ends, one_or_many)) else ends
  }
  if (!se.fit) {
    return(fit)
  }
  errors <- one_or_many(padded(reply$standard_errors))
  list(fit = fit, se.fit = errors, df = df.residual(object), residual.scale = object$sigma)
}

new_matrix <- function(object, newdata, na_action) {
  terms <- stats::delete.response(object$terms)
  frame <- model.frame(terms, newdata, na.action = na_action, xlev = object$xlevels)
  stats::.checkMFClasses(attr(terms, "dataClasses"), frame)
  structure(model.matrix(terms, frame, contrasts.arg = object$contrasts), na.action = attr(frame, "na.action"))
}

# estimable_rows blanks each row that breaks a collinearity of the data, such as an empty cell of an interaction.
estimable_rows <- function(aliases, x) {
  if (is.null(aliases)) {
    return(x)
  }
  beyond <- colSums(abs(tcrossprod(aliases$weights, x)) > aliases$slack, na.rm = TRUE) > 0L
  if (any(beyond)) {
    warn_of(paste(
      sum(beyond), "of", nrow(x), "predictions cannot be estimated, and are NA:",
      "their predictors break a collinearity that every fitted row has"
    ))
  }
  x[beyond | !stats::complete.cases(x), ] <- NA
  x
}

# Other estimators allow for skewed or uneven noise, of which one standard deviation says too little.
gaussian_noise <- function(object) {
  if (!isTRUE(object$gaussian)) {
    refuse("prediction intervals need the Gaussian noise that only estimator = \"naive\" assumes")
  }
  object$sigma
}
