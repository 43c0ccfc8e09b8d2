# What the package raises and warns of.

refuse <- function(..., table = NULL) stop(errorCondition(paste0(...), table = table, class = "unshuffle_error"))

warn_of <- function(notes, kinds = "warning") {
  kinds <- rep_len(kinds, length(notes))
  for (i in seq_along(notes)) warning(warningCondition(notes[[i]], kind = kinds[[i]], class = "unshuffle_note"))
}

# refuse_more stops at an argument that lm's method would heed, or that is misspelt.
refuse_more <- function(method, ...) {
  name <- c(...names(), "")[1L]
  if (...length() > 0L) refuse(method, " has no argument ", if (name %in% c("", NA)) "there" else name, " for this fit")
}
