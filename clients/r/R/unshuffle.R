# Fits a formula to data whose links may be wrong.

# nolint start: object_name_linter.
unshuffle <- function(formula, data = NULL, subset, na.action, blocks = NULL, trusted = NULL, scores = NULL,
                      with_y = NULL, max_share = NULL, estimator = "auto", level = 0.95, bootstrap = NULL,
                      seed = 1, contrasts = NULL, workers = NULL, threads = NULL, timeout = NULL, progress = TRUE,
                      share = NULL, family = NULL, ...) {
  # nolint end
  call <- match.call()
  scope <- parent.frame()
  data <- as_data(data)
  roles <- read_roles()
  for (name in setdiff(...names(), roles$name)) refuse("unshuffle has no argument ", name)
  frame <- model_frame(call, roles, stats::as.formula(formula, scope), data, scope)
  check_model(frame)
  terms <- attr(frame, "terms")
  response <- stats::model.response(frame)
  family <- family_name(family, response)
  is_cox <- identical(family, "cox")
  # A Cox model has no intercept, but its factors are coded as if it had.
  if (is_cox) attr(terms, "intercept") <- 1L
  x <- model.matrix(terms, frame, contrasts)
  if (is_cox) x <- structure(x[, -1L, drop = FALSE], assign = attr(x, "assign")[-1L], contrasts = attr(x, "contrasts"))
  is_slope <- attr(x, "assign") > 0L
  if (!any(is_slope)) refuse("the formula needs a predictor, or no link would matter")
  stays <- with_y_columns(call$with_y, terms, x, data, scope)
  y <- response_numbers(response, family)
  colnames(y) <- column_names(y, if (ncol(y) == 1L) names(frame)[1L] else "Y")

  rows <- match(rownames(frame), rownames(data))
  fields <- regression_fields(x[, is_slope, drop = FALSE], y, if (anyNA(rows)) seq_len(nrow(x)) else rows)
  for (name in roles$name) fields[[name]] <- side_of(frame, name)
  fields$offset <- stats::model.offset(frame)
  if (inherits(response, "Surv")) fields$event <- response[, "status"]
  fields$with_y <- which(stays[is_slope]) - 1L
  carrier <- new_carrier()
  on.exit(carrier$discard())
  options <- as_options(list(
    estimators = carrier$spell("fit", estimator, as_written(call$estimator)), raw = all(is_slope) && !is_cox,
    family = family,
    max_share = max_share, share = share, level = level, bootstrap = bootstrap, seed = seed,
    workers = workers, threads = threads, timeout = timeout, rscript = carrier$interpreter()
  ))
  reply <- exchange("fit", c(fields, options), progress, carrier)
  if (reply$kind == "error") refuse(reply$message)
  # The other notes are printed with the fit.
  warn_of(reply$notes[reply$note_kinds == "doubt"], "doubt")

  model <- list(
    call = call, terms = terms, model = frame, x = x, y = y, with_y = stays, contrasts = attr(x, "contrasts"),
    xlevels = stats::.getXlevels(terms, frame), na.action = attr(frame, "na.action"), offset = fields$offset,
    event = fields$event
  )
  structure(c(read_fit(reply, x, y), model), class = "unshuffle")
}

read_fit <- function(reply, x, y) {
  named <- function(values) structure(values, dimnames = list(colnames(x), colnames(y)))
  by_row <- function(values) if (!is.null(values)) stats::setNames(values, rownames(x))
  parts <- lapply(mget(c("estimates", "standard_errors", "low", "high", "p_values"), reply), named)
  assumed <- lapply(seq_along(reply$assumed_shares), function(i) named(reply[[paste0("sensitivity.", i - 1L)]]))
  list(
    coefficients = one_or_many(parts$estimates),
    parts = c(parts, list(covariance = reply$covariance, freedom = reply$freedom)),
    range = mget(grep("^range[.]", names(reply), value = TRUE), reply), ceiling = reply$ceiling,
    aliases = if (!is.null(reply$aliases)) list(weights = reply$aliases, slack = reply$alias_slack),
    sigma = if (!is.null(reply$sigma)) stats::setNames(reply$sigma, if (ncol(y) > 1L) colnames(y)),
    moved_share = reply$moved_share[1L], moved_share_low = reply$moved_share[2L],
    moved_share_high = reply$moved_share[3L], permutation = from_one(reply$permutation),
    in_place = by_row(reply$in_place), link_probability = by_row(reply$link_probability),
    links = read_links(reply, rownames(x)),
    sensitivity = if (length(assumed) > 0L) stats::setNames(lapply(assumed, one_or_many), reply$assumed_shares),
    estimator = reply$estimator, method = or_null(reply$method), intervals = or_null(reply$intervals),
    family = reply$family, link = reply$link, ratio = or_null(reply$ratio),
    level = reply$level, gaussian = reply$gaussian, trust = reply$trust, doubts = reply$doubts, notes = reply$notes
  )
}

read_links <- function(reply, rows) {
  if (is.null(reply$status)) {
    return(NULL)
  }
  status <- factor(reply$statuses[reply$status + 1L], reply$statuses)
  data.frame(
    status,
    in_place = reply$in_place, partner = rows[reply$partner + 1L], partner_probability = reply$partner_probability,
    row.names = rows
  )
}

or_null <- function(text) if (nzchar(text)) text

# one_or_many gives a vector for one response, as lm does.
one_or_many <- function(values) if (ncol(values) == 1L) stats::setNames(values[, 1L], rownames(values)) else values
