# The accessors that a fit shares with lm.

formula.unshuffle <- function(x, ...) formula(x$terms)

model.frame.unshuffle <- function(formula, ...) {
  refuse_more("model.frame", ...)
  formula$model
}

model.matrix.unshuffle <- function(object, ...) {
  refuse_more("model.matrix", ...)
  object$x
}

nobs.unshuffle <- function(object, ...) sum(stats::complete.cases(object$model))

sigma.unshuffle <- function(object, ...) object$sigma

df.residual.unshuffle <- function(object, ...) {
  if (is.null(object$parts$freedom)) NA_real_ else min(object$parts$freedom, na.rm = TRUE)
}

# term_names follows the order of the covariance.
term_names <- function(object) {
  terms <- colnames(object$x)
  if (ncol(object$y) == 1L) terms else paste(rep(colnames(object$y), each = length(terms)), terms, sep = ":")
}

vcov.unshuffle <- function(object, complete = TRUE, ...) {
  names <- term_names(object)
  covariance <- object$parts$covariance
  if (is.null(covariance)) warn_of("this fit has no covariance; its summary says why")
  whole <- matrix(if (is.null(covariance)) NA_real_ else covariance, length(names), length(names))
  dimnames(whole) <- list(names, names)
  shown <- complete | !is.na(c(object$parts$estimates))
  whole[shown, shown, drop = FALSE]
}

# combine asks for weighted sums of the terms, with their intervals.
combine <- function(object, weights, level, noise = NULL) {
  if (!is.numeric(level) || length(level) != 1L) refuse("level must be one number, such as 0.9")
  sent <- object$parts[c("estimates", "standard_errors", "covariance", "freedom")]
  ask("combine", c(sent, object$range, list(weights = weights, level = level, noise = noise)))
}

confint.unshuffle <- function(object, parm, level = object$level, ...) {
  refuse_more("confint", ...)
  ends <- if (identical(level, object$level)) object$parts else combine(object, diag(ncol(object$x)), level)
  if (identical(level, object$level) && is.null(object$intervals)) {
    warn_of("this fit has no intervals; its summary says why")
  }
  tails <- paste(format(50 * c(1 - level, 1 + level), trim = TRUE, scientific = FALSE, digits = 3L), "%")
  intervals <- matrix(c(ends$low, ends$high), ncol = 2L, dimnames = list(term_names(object), tails))
  intervals[is.na(c(object$parts$estimates)), ] <- NA
  if (missing(parm)) intervals else intervals[parm, , drop = FALSE]
}

# linear_at counts a term that was left out as 0. It takes the coefficients from where other packages may put their own.
linear_at <- function(object, x, offset = NULL) {
  estimates <- structure(c(object$coefficients), dim = dim(object$parts$estimates))
  linear <- x %*% replace(estimates, is.na(estimates), 0) + if (is.null(offset)) 0 else offset
  structure(linear, dimnames = list(rownames(x), colnames(object$y)))
}

linked_means <- function(object, relinked) {
  if (!isTRUE(relinked) && !isFALSE(relinked)) refuse("relinked must be TRUE or FALSE")
  x <- object$x
  if (relinked && !is.null(object$permutation)) x[, !object$with_y] <- x[object$permutation, !object$with_y]
  inverse_link(object)(linear_at(object, x, object$offset))
}

fitted.unshuffle <- function(object, relinked = FALSE, ...) {
  refuse_more("fitted", ...)
  stats::napredict(object$na.action, one_or_many(linked_means(object, relinked)))
}

residuals.unshuffle <- function(object, relinked = FALSE, ...) {
  refuse_more("residuals", ...)
  if (object$family == "cox") refuse("a Cox fit has no residuals")
  stats::naresid(object$na.action, one_or_many(object$y - linked_means(object, relinked)))
}
