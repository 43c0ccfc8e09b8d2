# Turns arguments into the options of a request.

path_options <- c("out", "data", "html")

# NULL means the default.
as_options <- function(arguments) {
  if (sum(nzchar(names(arguments))) < length(arguments)) refuse("give each option by name, as in n = 500")
  arguments <- Filter(Negate(is.null), arguments)
  fields <- Map(encode_option, names(arguments), arguments)
  stats::setNames(fields, sprintf("option.%s", chartr("-", "_", names(arguments))))
}

# encode_option gives numbers if all the items are, and otherwise texts.
encode_option <- function(name, value) {
  if (is.list(value)) value <- unlist(value)
  if (is.numeric(value)) value else if (name %in% path_options) path.expand(value) else as.character(value)
}
