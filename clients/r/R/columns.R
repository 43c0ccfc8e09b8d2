# Turns vectors, matrices and data frames into what a request carries.

as_numbers <- function(what, value) {
  if (is.null(value)) {
    return(NULL)
  }
  is_number <- function(column) is.numeric(column) || is.logical(column)
  if (!all(vapply(if (is.data.frame(value)) value else list(value), is_number, NA))) {
    refuse(what, " must be real numbers")
  }
  if (length(dim(value)) > 2L || NROW(value) * NCOL(value) == 0L) {
    refuse(what, " must be a vector or a matrix with entries")
  }
  as.matrix(value) + 0
}

as_column <- function(what, value) {
  value <- as_numbers(what, value)
  if (NCOL(value) > 1L) refuse(what, " must be one column, not ", ncol(value))
  drop(value)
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

# coded_columns codes categories as a model matrix does.
coded_columns <- function(what, columns) {
  if (is.null(columns) || is.numeric(columns)) {
    return(as_numbers(what, columns))
  }
  frame <- model.frame(~., as.data.frame(columns), na.action = stats::na.pass, drop.unused.levels = TRUE)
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
