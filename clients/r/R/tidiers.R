# Methods for the generics of broom, emmeans and marginaleffects. None of those packages is needed.

# nolint start: object_name_linter.

# The intervals are the fit's own, so that a doubtful fit keeps its wide ones.
tidy.unshuffle <- function(x, conf.int = FALSE, conf.level = x$level, exponentiate = FALSE, ...) {
  parts <- lapply(x$parts[c("estimates", "standard_errors", "p_values")], c)
  table <- data.frame(
    response = rep(colnames(x$y), each = ncol(x$x)), term = colnames(x$x), estimate = parts$estimates,
    std.error = parts$standard_errors, statistic = parts$estimates / parts$standard_errors, p.value = parts$p_values
  )
  if (conf.int) table[c("conf.low", "conf.high")] <- unname(confint(x, level = conf.level))
  scaled <- intersect(c("estimate", "conf.low", "conf.high"), names(table))
  if (exponentiate) table[scaled] <- exp(table[scaled])
  if (ncol(x$y) == 1L) table[-1L] else table
}

glance.unshuffle <- function(x, ...) {
  data.frame(
    nobs = nobs(x), family = x$family, estimator = x$estimator, trust = x$trust, moved_share = x$moved_share,
    moved_share_low = x$moved_share_low, moved_share_high = x$moved_share_high, ceiling = c(x$ceiling, NA_real_)[1L]
  )
}

augment.unshuffle <- function(x, data = model.frame(x), newdata = NULL, type.predict = "link", ...) {
  check_one_response(x, "augment")
  if (!is.null(newdata)) {
    return(cbind(newdata, .fitted = unname(predict(x, newdata, type = type.predict))))
  }
  added <- data.frame(.fitted = prediction_scale(x, type.predict)$linkinv(linear_at(x, x$x, x$offset)[, 1L]))
  if (x$family != "cox") added$.resid <- c(x$y - linked_means(x, FALSE))
  added[paste0(".", names(x$links))] <- x$links
  # Data that still have the rows with missing values get NA in those.
  rows <- seq_len(nrow(added))
  if (nrow(data) != nrow(added)) rows <- stats::naresid(`class<-`(c(x$na.action, integer()), "exclude"), rows)
  if (nrow(data) != length(rows)) refuse("data must be the rows that were fitted; give others as newdata")
  data[names(added)] <- added[rows, , drop = FALSE]
  data
}

recover_data.unshuffle <- function(object, ...) {
  emmeans::recover_data(object$call, stats::delete.response(object$terms), object$na.action, frame = object$model, ...)
}

emm_basis.unshuffle <- function(object, trms, xlev, grid, ...) {
  check_one_response(object, "emmeans")
  frame <- model.frame(trms, grid, na.action = stats::na.pass, xlev = xlev)
  x <- model.matrix(trms, frame, contrasts.arg = object$contrasts)[, colnames(object$x), drop = FALSE]
  # This spans what the data leave open.
  open <- if (is.null(object$aliases)) matrix(NA) else qr.Q(qr(t(object$aliases$weights)))
  labels <- c(binomial = "prob", poisson = "rate", gamma = "response", cox = "hazard")
  list(
    X = x, bhat = c(object$coefficients), nbasis = open, V = vcov(object, complete = FALSE),
    dffun = function(k, dfargs) dfargs$df, dfargs = list(df = df.residual(object)),
    misc = if (is_linear(object)) list() else list(tran = object$link, inv.lbl = labels[[object$family]])
  )
}

get_vcov.unshuffle <- function(model, ...) vcov(model)

get_coef.unshuffle <- function(model, ...) stats::setNames(c(model$coefficients), term_names(model))

set_coef.unshuffle <- function(model, coefs, ...) {
  model$coefficients[] <- coefs
  model
}

get_predict.unshuffle <- function(model, newdata, type = "response", ...) {
  check_one_response(model, "marginaleffects")
  estimate <- unname(predict(model, newdata, type = c(type, "response")[1L]))
  data.frame(rowid = if ("rowid" %in% names(newdata)) newdata$rowid else seq_along(estimate), estimate)
}

.onLoad <- function(libname, pkgname) {
  options(marginaleffects_model_classes = union(getOption("marginaleffects_model_classes"), "unshuffle"))
}

# nolint end

check_one_response <- function(object, user) {
  if (ncol(object$y) > 1L) refuse(user, " takes a fit of one response; fit each alone")
}
