# Draws a fit's residuals and link probabilities.

plot.unshuffle <- function(x, which = seq_len(if (is.null(x$in_place)) 1L else 2L), response = 1L, ...) {
  if (!all(which %in% 1:2)) refuse("which must be 1, 2 or both")
  if (x$family == "cox") refuse("a Cox fit has neither residuals nor link probabilities to plot")
  if (2L %in% which && is.null(x$in_place)) refuse(x$estimator, " gives no link probabilities to plot")
  if (length(which) > 1L && all(graphics::par("mfrow") == 1L)) {
    old <- graphics::par(mfrow = c(1L, length(which)))
    on.exit(graphics::par(old))
  }
  if (1L %in% which) plot_residuals(x, response, list(...))
  if (2L %in% which) {
    graphics::hist(x$in_place,
      breaks = seq(0, 1, 0.05), main = "Links as given", xlab = "Probability of being right", ylab = "Rows"
    )
  }
  invisible(x)
}

plot_residuals <- function(fit, response, given) {
  means <- linked_means(fit, FALSE)[, response]
  suspect <- if (is.null(fit$in_place)) logical(length(means)) else fit$in_place < 0.5
  colours <- c("#0072B2", "#D55E00")
  symbols <- c(1L, 4L)
  usual <- list(
    xlab = "Fitted values", ylab = "Residuals on the links as given", main = colnames(fit$y[, response, drop = FALSE]),
    col = colours[suspect + 1L], pch = symbols[suspect + 1L]
  )
  do.call(graphics::plot, c(list(means, fit$y[, response] - means), utils::modifyList(usual, given)))
  graphics::abline(h = 0, lty = 3L)
  if (any(suspect, na.rm = TRUE) && !any(c("col", "pch") %in% names(given))) {
    graphics::legend("topright", c("likely right", "likely wrong"), col = colours, pch = symbols, bty = "n", cex = 0.8)
  }
}
