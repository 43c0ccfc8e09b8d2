# Turns vectors, matrices and data frames into what a request carries.

# These count in their own units, as for lm.
time_classes <- c("difftime", "Date", "POSIXct")
# These are the command line's words. An empty text is a missing value.
yes_words <- c("1", "1.0", "1,0", "true", "t", "yes", "y")
no_words <- c("0", "0.0", "0,0", "false", "f", "no", "n")

as_numbers <- function(what, value) {
  if (is.null(value)) {
    return(NULL)
  }
  is_number <- function(column) is.numeric(column) || is.logical(column) || inherits(column, time_classes)
  if (!all(vapply(if (is.data.frame(value)) value else list(value), is_number, NA))) {
    refuse(what, " must be real numbers")
  }
  if (length(dim(value)) > 2L || NROW(value) * NCOL(value) == 0L) {
    refuse(what, " must be a vector or a matrix with entries")
  }
  if (is.data.frame(value)) value[] <- lapply(value, without_class) else value <- without_class(value)
  as.matrix(value)
}

# without_class keeps a time series or a table from bringing its own arithmetic.
without_class <- function(value) {
  structure(as.double(value), dim = dim(value), dimnames = dimnames(value), names = if (!is.array(value)) names(value))
}

as_column <- function(what, value) {
  value <- as_numbers(what, value)
  if (NCOL(value) > 1L) refuse(what, " must be one column, not ", ncol(value))
  drop(value)
}

# as_truths is as_column, for a column that may also say yes and no in words.
as_truths <- function(what, value) {
  if (is.data.frame(value) && ncol(value) == 1L) value <- value[[1L]]
  if (!is.character(value) && !is.factor(value)) {
    return(as_column(what, value))
  }
  words <- tolower(trimws(value))
  for (unknown in as.character(value)[!words %in% c(yes_words, no_words, "", NA)]) {
    refuse(what, " has the value \"", unknown, "\"; write 1 or 0, true or false, or yes or no")
  }
  as_column(what, structure(ifelse(words %in% c("", NA), NA, words %in% yes_words), dim = dim(value)))
}

# block_numbers numbers the rows that agree in every column alike.
block_numbers <- function(blocks) {
  if (is.null(blocks)) {
    return(NULL)
  }
  blocks <- as.data.frame(blocks)
  keys <- do.call(paste, unname(lapply(blocks, function(column) match(column, column))))
  replace(match(keys, keys), !stats::complete.cases(blocks), NA)
}

# coded_columns codes categories as a model matrix does. Their levels come from the rows that are used.
coded_columns <- function(what, columns, used = TRUE) {
  if (is.null(columns) || is.numeric(columns)) {
    return(as_numbers(what, columns))
  }
  columns <- as.data.frame(columns)
  columns[!used, ] <- NA
  frame <- model.frame(~., columns, na.action = stats::na.pass, drop.unused.levels = TRUE)
  model.matrix(attr(frame, "terms"), frame)[, -1L, drop = FALSE]
}

column_names <- function(values, stem) {
  standard <- if (ncol(values) == 1L) stem else paste0(stem, seq_len(ncol(values)))
  if (is.null(colnames(values))) standard else ifelse(nzchar(colnames(values)), colnames(values), standard)
}

regression_fields <- function(x, y, row_numbers = seq_len(nrow(x))) {
  list(X = x, Y = y, x_names = column_names(x, "x"), y_names = column_names(y, "y"), row_numbers = row_numbers)
}

from_one <- function(rows) if (!is.null(rows)) rows + 1L
