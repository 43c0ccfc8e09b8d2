# Spells arguments as the command line does.

# These change what the program prints, which the package must be able to read.
printing <- c("format", "dry_run", "help", "version")

spell <- function(values) {
  if (is.logical(values)) {
    tolower(values)
  } else if (is.numeric(values)) {
    short <- sprintf("%.15g", values)
    ifelse(is.na(values) | suppressWarnings(as.numeric(short)) == values, short, sprintf("%.17g", values))
  } else if (is.list(values)) {
    unlist(lapply(values, spell))
  } else {
    as.character(values)
  }
}

spell_option <- function(name, value) {
  if (name == "timeout" && is.numeric(value)) {
    sprintf("%fs", value)
  } else if (name == "b" && is.matrix(value)) {
    paste(apply(value, 1L, function(row) paste(spell(row), collapse = " ")), collapse = "; ")
  } else if (name %in% c("out", "data", "html") && is.character(value)) {
    path.expand(value)
  } else {
    paste(spell(value), collapse = ",")
  }
}

# NULL means the default.
as_settings <- function(options) {
  options <- Filter(Negate(is.null), options)
  Map(spell_option, as.character(names(options)), options)
}

as_flags <- function(options) {
  if (sum(nzchar(names(options))) < length(options)) refuse("give each option by name, as in n = 500")
  for (name in intersect(names(options), printing)) refuse(name, " is not an option here")
  settings <- as_settings(options)
  sprintf("--%s=%s", chartr("_", "-", names(settings)), unlist(settings))
}
