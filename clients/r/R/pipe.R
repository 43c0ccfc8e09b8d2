# Sends requests and reads replies. The Go package internal/pipe describes the format.

kinds <- c(text = 0L, float = 1L, whole = 2L, flag = 3L)

send <- function(connection, fields) {
  sizes <- function(...) writeBin(as.integer(c(...)), connection, endian = "little")
  sized <- function(text) {
    bytes <- charToRaw(if (Encoding(text) == "latin1") enc2utf8(text) else text)
    sizes(length(bytes))
    writeBin(bytes, connection)
  }
  sizes(length(fields))
  for (i in seq_along(fields)) {
    value <- fields[[i]]
    dims <- if (is.matrix(value)) dim(value) else length(value)
    sized(names(fields)[i])
    sizes(kinds[[if (is.character(value)) "text" else "float"]], length(dims), dims)
    if (is.character(value)) lapply(value, sized) else writeBin(as.double(t(value)), connection, endian = "little")
  }
  flush(connection)
}

receive <- function(connection) {
  take <- function(what, count) {
    values <- readBin(connection, what, count, endian = "little")
    if (length(values) < count) stop(errorCondition("the reply ended early", class = "unshuffle_ended"))
    values
  }
  size <- function() take("integer", 1L)
  text <- function(...) `Encoding<-`(rawToChar(take("raw", size())), "UTF-8")
  reply <- new.env()
  for (i in seq_len(size())) {
    name <- text()
    kind <- size()
    dims <- take("integer", size())
    count <- prod(dims)
    value <- if (kind == kinds[["text"]]) vapply(seq_len(count), text, "") else typed(take("double", count), kind, dims)
    reply[[if (name == "") "kind" else name]] <- value
  }
  # An environment, unlike a list, does not complete a name that is absent.
  reply
}

typed <- function(values, kind, dims) {
  values[is.nan(values)] <- NA
  if (length(dims) == 2L) {
    matrix(values, dims[1L], dims[2L], byrow = TRUE)
  } else if (kind == kinds[["flag"]]) {
    values != 0
  } else if (kind == kinds[["whole"]] && all(abs(values) <= .Machine$integer.max)) {
    as.integer(values)
  } else {
    values
  }
}
