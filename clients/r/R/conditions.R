# What the package raises and warns of.

refuse <- function(..., table = NULL) stop(errorCondition(paste0(...), table = table, class = "unshuffle_error"))

warn_of <- function(notes) {
  for (note in notes) warning(warningCondition(note, class = "unshuffle_note"))
}
