# Runs one estimator on matrices as they are.

unshuffle_estimate <- function(estimator, X, Y, sigma = NULL, B = NULL, h = NULL, permutation = NULL, blocks = NULL,
                               trusted = NULL, scores = NULL, seed = 1, threads = NULL, timeout = NULL,
                               progress = TRUE) {
  if (length(estimator) != 1L) refuse("name one estimator")
  x <- as_numbers("X", X)
  y <- as_numbers("Y", Y)
  if (is.null(x) || is.null(y)) refuse("give both X and Y")
  carrier <- new_carrier()
  on.exit(carrier$discard())
  fields <- list(
    estimator = carrier$spell("fit", estimator, as_written(substitute(estimator))),
    X = x, Y = y, B = as_numbers("B", B), sigma = as_single("sigma", sigma), h = as_single("h", h),
    permutation = if (!is.null(permutation)) as_column("permutation", permutation) - 1,
    blocks = block_numbers(blocks), trusted = as_truths("trusted", trusted), scores = as_numbers("scores", scores)
  )
  settings <- as_options(list(seed = seed, threads = threads, timeout = timeout, rscript = carrier$interpreter()))
  reply <- ask("estimate", c(fields, settings), progress, carrier)

  named <- function(values) {
    if (!is.null(values) && !is.null(c(colnames(x), colnames(y)))) dimnames(values) <- list(colnames(x), colnames(y))
    if (!is.null(values) && is.null(dim(Y))) one_or_many(values) else values
  }
  extras <- grep("^extras[.]", ls(reply), value = TRUE)
  list(
    coefficients = named(reply$coefficients), permutation = from_one(reply$permutation),
    standard_errors = named(reply$standard_errors), in_place = reply$in_place,
    link_probability = reply$link_probability, moved_share = reply$moved_share, iterations = reply$iterations,
    converged = reply$converged, method = or_null(reply$method),
    extras = stats::setNames(mget(extras, reply), sub("^extras[.]", "", extras)),
    doubts = reply$doubts, notes = reply$notes, seconds = reply$seconds
  )
}

as_single <- function(what, value) {
  if (length(value) > 1L) refuse(what, " must be one number")
  as_column(what, value)
}
