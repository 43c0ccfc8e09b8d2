# Builds the model frame, with the side information beside the model's variables.

# read_roles says what each kind of side column holds, and what becomes of a row without a value.
read_roles <- function() {
  reply <- ask("roles", list())
  data.frame(name = reply$names, holds = reply$contents, gaps = reply$gaps)
}

# In the frame this stands for a missing value that may not drop its row. No request can hold it.
gap <- -.Machine$double.xmax

side_of <- function(frame, name) {
  values <- frame[[sprintf("(%s)", name)]]
  if (!is.null(values)) replace(values, which(values == gap), NA)
}

# as_data turns a time series or a table into a data frame, as model.frame would.
as_data <- function(data) {
  if (is.object(data) && !is.data.frame(data) && !is.environment(data)) as.data.frame(data) else data
}

# side_value evaluates an argument as lm does its weights. A formula or a column's name will do too.
side_value <- function(name, expression, data, scope) {
  is_sum <- is.call(expression) && identical(expression[[1L]], quote(`+`))
  if (is_sum && length(intersect(all.vars(expression), names(data))) > 1L) {
    refuse(name, ": write ~ ", deparse1(expression), " for several columns, or put it in I() for their sum")
  }
  value <- eval(expression, data, scope)
  if (inherits(value, "formula")) {
    model.frame(value, data, na.action = stats::na.pass)
  } else if (is.character(value) && length(value) < NROW(data) && all(value %in% names(data))) {
    as.data.frame(data)[value]
  } else {
    value
  }
}

read_side <- function(call, roles, data, scope) {
  encoders <- list(
    labels = function(name, value) block_numbers(value), truths = as_truths, numbers = as_column,
    predictors = coded_columns
  )
  side <- list()
  for (i in which(roles$name %in% names(call))) {
    name <- roles$name[i]
    side[[name]] <- encoders[[roles$holds[i]]](name, side_value(name, call[[name]], data, scope))
  }
  excused <- list(dropped = FALSE, kept = TRUE, "kept if trusted" = side$trusted %in% 1)
  for (name in names(side)) {
    kept <- excused[[roles$gaps[roles$name == name]]]
    if (length(kept) %in% c(1L, NROW(side[[name]]))) side[[name]][is.na(side[[name]]) & kept] <- gap
  }
  side
}

model_frame <- function(call, roles, formula, data, scope) {
  frame_call <- call[c(1L, match(c("subset", "na.action"), names(call), 0L))]
  frame_call[[1L]] <- quote(stats::model.frame)
  # Names in place of values keep whole data frames out of error messages.
  frame_call$formula <- quote(.formula)
  frame_call$data <- quote(.data)
  frame_call$drop.unused.levels <- TRUE
  side <- read_side(call, roles, data, scope)
  for (name in names(side)) frame_call[[name]] <- side[[name]]
  eval(frame_call, list(.formula = formula, .data = data), scope)
}

check_model <- function(frame) {
  if (attr(attr(frame, "terms"), "response") == 0L) refuse("the formula needs a response, as in y ~ x")
  check_no_specials(attr(frame, "terms"))
  if (nrow(frame) == 0L) refuse("no row is left to fit")
}

# with_y_names takes age, c(age, sex), ~ age + sex or "age", written there or held in a variable.
with_y_names <- function(expression, variables, scope) {
  written <- all.vars(expression)
  if (length(written) > 0L && all(written %in% variables)) {
    return(written)
  }
  value <- tryCatch(eval(expression, scope), error = function(e) written)
  wanted <- if (inherits(value, "formula")) all.vars(value) else value
  if (!is.null(wanted) && !is.character(wanted)) wanted <- written
  for (name in setdiff(wanted, variables)) refuse("with_y: ", name, " is not among the predictors")
  wanted
}

# with_y_columns says which columns of the model matrix came with the responses.
with_y_columns <- function(expression, terms, x, data, scope) {
  variables <- lapply(as.list(attr(terms, "variables"))[-1L], all.vars)
  wanted <- with_y_names(expression, all.vars(stats::delete.response(terms)), scope)
  rows_of <- function(name) NROW(tryCatch(eval(as.name(name), data, environment(terms)), error = function(e) NULL))
  stays <- vapply(attr(terms, "term.labels"), function(label) {
    own <- unlist(variables[attr(terms, "factors")[, label] > 0L])
    # A setting, such as the degree of a polynomial, is no column, and comes with neither side.
    others <- Filter(function(name) length(wanted) > 0L && rows_of(name) == rows_of(wanted[1L]), setdiff(own, wanted))
    if (any(own %in% wanted) && length(others) > 0L) {
      refuse("with_y: ", label, " mixes variables that came with the responses and others; leave it out")
    }
    any(own %in% wanted)
  }, NA)
  attr(x, "assign") %in% which(stays)
}
