# Compares estimators, with the command line's options.

# These options may have functions, which then play these parts.
function_options <- c(estimators = "fit", generator = "generate", metrics = "score")

# Coming after the dots, progress cannot be matched by p =.
unshuffle_compare <- function(estimators = NULL, ..., study = NULL, progress = TRUE) {
  options <- c(list(estimators = estimators), list(...))
  written <- c(list(estimators = substitute(estimators)), as.list(substitute(list(...)))[-1L])
  fields <- list(study = if (!is.null(study)) path.expand(study))
  if (is.list(options[["data"]])) {
    fields <- c(fields, study_arrays(options))
    options[c("data", "x", "y", "block_by")] <- NULL
  }
  carrier <- new_carrier(options[["out"]], as.character(unlist(strsplit(as.character(options[["unrepeatable"]]), ","))))
  on.exit(carrier$discard())
  for (name in intersect(names(function_options), names(options))) {
    options[[name]] <- carrier$spell(function_options[[name]], options[[name]], as_written(written[[name]]))
  }
  if (!is.null(carrier$interpreter())) options$rscript <- carrier$interpreter()
  reply <- exchange("compare", c(fields, as_options(options)), progress, carrier)
  warn_of(reply$notes, reply$note_kinds)
  table <- if (!is.null(reply$columns)) read_table(reply)
  if (reply$kind == "error") refuse(reply$message, table = table)
  table
}

study_arrays <- function(options) {
  data <- options[["data"]]
  chosen <- c("x", "y") %in% names(options)
  if (is.data.frame(data) && all(chosen)) {
    select <- function(name) {
      for (absent in setdiff(options[[name]], names(data))) refuse(name, ": data has no column ", absent)
      if (!is.null(options[[name]])) as.data.frame(data)[options[[name]]]
    }
    y <- as_numbers("y", select("y"))
    blocks <- block_numbers(select("block_by"))
    x <- coded_columns("x", select("x"), stats::complete.cases(select("x"), y, blocks))
    return(c(regression_fields(x, y), list(blocks = blocks)))
  }
  if (is.data.frame(data) || length(data) != 2L || any(chosen)) {
    refuse("data must be a file, a list of X and Y, or a data frame with x = and y =")
  }
  fields <- regression_fields(as_numbers("X", data[[1L]]), as_numbers("Y", data[[2L]]))
  c(fields, list(blocks = block_numbers(options[["block_by"]])))
}

read_table <- function(reply) {
  columns <- mget(paste0("column.", seq_along(reply$columns) - 1L), reply)
  columns <- lapply(columns, function(column) if (is.character(column)) replace(column, column == "", NA) else column)
  list2DF(stats::setNames(columns, reply$columns))
}
