# Prints a fit, and its summary.

print.unshuffle <- function(x, digits = max(3L, getOption("digits") - 3L), ...) {
  print_heading(x)
  cat("Coefficients:\n")
  print(x$coefficients, digits = digits)
  print_ending(x)
  invisible(x)
}

# ratio_table has the exponentials of the slopes and of their intervals' ends, or is NULL for a linear fit.
ratio_table <- function(object) {
  if (!is.null(object$ratio)) {
    table <- exp(cbind(c(object$parts$estimates), suppressWarnings(stats::confint(object))))
    colnames(table)[1L] <- object$ratio
    table[rep(attr(object$x, "assign") > 0L, ncol(object$y)), , drop = FALSE]
  }
}

summary.unshuffle <- function(object, ...) {
  parts <- object$parts
  tables <- lapply(stats::setNames(seq_len(ncol(object$y)), colnames(object$y)), function(response) {
    own <- lapply(parts[c("estimates", "standard_errors", "p_values")], function(part) part[, response])
    table <- cbind(own$estimates, own$standard_errors, own$estimates / own$standard_errors, own$p_values)
    structure(table, dimnames = list(colnames(object$x), c("Estimate", "Std. Error", "t value", "Pr(>|t|)")))
  })
  kept <- c(
    "call", "estimator", "method", "intervals", "level", "trust", "doubts", "notes", "sigma", "sensitivity",
    "moved_share", "moved_share_low", "moved_share_high", "ceiling", "na.action", "family"
  )
  coefficients <- if (length(tables) == 1L) tables[[1L]] else tables
  counts <- list(rows = nobs(object), relinked = sum(object$links$status == "relinked"))
  # A doubtful fit has intervals and no standard errors, so its summary shows those.
  ends <- if (object$trust != "ok" && !is.null(object$intervals)) stats::confint(object)
  shown <- list(coefficients = coefficients, ends = ends, ratios = ratio_table(object))
  structure(c(object[kept], counts, shown), class = "summary.unshuffle")
}

print.summary.unshuffle <- function(x, digits = max(3L, getOption("digits") - 3L), ...) {
  print_heading(x)
  tables <- if (is.list(x$coefficients)) x$coefficients else list(x$coefficients)
  for (i in seq_along(tables)) {
    cat(if (is.null(names(tables))) "Coefficients" else paste("Coefficients for", names(tables)[i]), ":\n", sep = "")
    stats::printCoefmat(tables[[i]], digits = digits, signif.legend = i == length(tables), ...)
    if (!is.null(x$sigma)) cat("Noise: standard deviation ", format(x$sigma[[i]], digits = digits), "\n", sep = "")
    if (x$trust != "ok" && !is.null(x$sensitivity)) print_sensitivity(x$sensitivity, i, digits)
    cat("\n")
  }
  if (!is.null(x[["ends"]])) {
    cat("Intervals ", x$intervals, ":\n", sep = "")
    print(x[["ends"]], digits = digits)
    cat("\n")
  }
  if (!is.null(x$ratios)) {
    print(x$ratios, digits = digits)
    cat("\n")
  }
  cat(x$rows, " rows, ", x$relinked, " re-linked with confidence. Intervals: ", c(x$intervals, "none")[1L], sep = "")
  if (!is.null(x$na.action)) cat("\n(", stats::naprint(x$na.action), ")", sep = "")
  print_ending(x)
  invisible(x)
}

print_sensitivity <- function(sensitivity, response, digits) {
  cat("\nIf this share of the links is wrong:\n")
  table <- do.call(cbind, lapply(sensitivity, function(terms) as.matrix(terms)[, response, drop = FALSE]))
  colnames(table) <- paste0(round(100 * as.numeric(names(sensitivity))), "%")
  print(table, digits = digits)
}

print_heading <- function(x) {
  cat("\nCall:\n", paste(deparse(x$call, nlines = 10L), collapse = "\n"), "\n\n", sep = "")
  if (x$trust != "ok") cat("DOUBTFUL: the notes say why, and how far this answer can be used.\n\n")
}

print_ending <- function(x) {
  percent <- function(share) sprintf("%.1f%%", 100 * share)
  cat("\nEstimator: ", x$estimator, if (!is.null(x$method)) paste0(" (by ", x$method, ")"), "\n", sep = "")
  if (!is.na(x$moved_share)) {
    ends <- sprintf(" (%g%% interval %s to %s)", 100 * x$level, percent(x$moved_share_low), percent(x$moved_share_high))
    cat("Wrong links: ", percent(x$moved_share), if (!is.na(x$moved_share_low)) ends, "\n", sep = "")
  } else if (!is.null(x$ceiling)) {
    cat("Wrong links: at most ", percent(x$ceiling), "\n", sep = "")
  }
  writeLines(strwrap(sprintf("Note: %s", x$notes), exdent = 2L))
}
