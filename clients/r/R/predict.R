# Predictions, in the shapes that lm gives them.

# nolint start: object_name_linter.
predict.unshuffle <- function(object, newdata = NULL, se.fit = FALSE, interval = c("none", "confidence", "prediction"),
                              level = object$level, type = "link", na.action = stats::na.pass, ...) {
  # nolint end
  refuse_more("predict", ...)
  interval <- match.arg(interval)
  scale <- prediction_scale(object, type)
  x <- if (is.null(newdata)) structure(object$x, offset = object$offset) else new_matrix(object, newdata, na.action)
  omitted <- if (is.null(newdata)) object$na.action else attr(x, "na.action")
  offset <- if (is.null(attr(x, "offset"))) 0 else attr(x, "offset")
  x <- estimable_rows(object$aliases, x)
  linear <- linear_at(object, x, offset)
  padded <- function(values) stats::napredict(omitted, structure(values, dimnames = dimnames(linear)))
  fit <- one_or_many(padded(scale$linkinv(linear)))
  if (interval == "none" && !se.fit) {
    return(fit)
  }
  if (nrow(x) == 0L) refuse("newdata has no rows")
  reply <- combine(object, x, level, if (interval == "prediction") gaussian_noise(object))
  if (interval != "none") {
    ends <- list(fit = linear, lwr = reply$low + offset, upr = reply$high + offset)
    ends <- lapply(ends, function(end) padded(scale$linkinv(end)))
    fit <- if (ncol(linear) == 1L) do.call(cbind, lapply(ends, one_or_many)) else ends
  }
  if (!se.fit) {
    return(fit)
  }
  errors <- one_or_many(padded(reply$standard_errors * scale$slope(linear)))
  list(fit = fit, se.fit = errors, df = df.residual(object), residual.scale = object$sigma)
}

# prediction_scale takes the types of glm and of coxph.
prediction_scale <- function(object, type) {
  types <- c("link", "lp", "response", "risk")
  place <- pmatch(type, types)
  if (length(place) != 1L || is.na(place)) refuse("type ", deparse1(type), ": this fit has \"link\" and \"response\"")
  if (place <= 2L || is_linear(object)) {
    return(list(linkinv = identity, slope = function(linear) 1))
  }
  list(linkinv = inverse_link(object), slope = if (object$link == "logit") stats::dlogis else exp)
}

# new_matrix has any offset as an attribute, whether that was a term of the formula or an argument.
new_matrix <- function(object, newdata, na_action) {
  terms <- stats::delete.response(object$terms)
  arguments <- list(terms, newdata, na.action = na_action, xlev = object$xlevels)
  if (!is.null(object$call$offset)) {
    arguments$offset <- drop(as.matrix(side_value("offset", object$call$offset, newdata, environment(terms))))
  }
  frame <- do.call(model.frame, arguments)
  stats::.checkMFClasses(attr(terms, "dataClasses"), frame)
  x <- model.matrix(terms, frame, contrasts.arg = object$contrasts)[, colnames(object$x), drop = FALSE]
  structure(x, na.action = attr(frame, "na.action"), offset = stats::model.offset(frame))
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
