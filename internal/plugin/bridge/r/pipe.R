# Reads and writes the bridge's messages. internal/pipe describes them.

kinds <- c(text = 0L, float = 1L, whole = 2L, flag = 3L)
requests <- file(Sys.getenv("UNSHUFFLE_INPUT"), "rb", raw = TRUE)
responses <- file(Sys.getenv("UNSHUFFLE_OUTPUT"), "wb", raw = TRUE)

read_sizes <- function(count = 1L) readBin(requests, "integer", count, endian = "little")

read_text <- function() {
  text <- rawToChar(readBin(requests, "raw", read_sizes()))
  if (l10n_info()[["UTF-8"]]) Encoding(text) <- "UTF-8"
  text
}

read_value <- function() {
  kind <- read_sizes()
  dims <- read_sizes(read_sizes())
  if (kind == kinds[["text"]]) {
    return(read_text())
  }
  values <- readBin(requests, "double", prod(dims), endian = "little")
  if (kind == kinds[["flag"]]) {
    values <- values != 0
  } else if (kind == kinds[["whole"]] && all(abs(values) < 2^31)) {
    values <- as.integer(values)
  }
  if (length(dims) == 2L) matrix(values, dims[1L], dims[2L], byrow = TRUE) else values
}

read_message <- function() {
  fields <- list()
  for (i in seq_len(sum(read_sizes()))) {
    name <- read_text()
    fields[[i]] <- read_value()
    # A foreign row has no partner.
    is_links <- name %in% c("permutation", ".data.permutation", ".estimate.permutation")
    if (is_links && is.numeric(fields[[i]])) fields[[i]][fields[[i]] == 0] <- NA
    names(fields)[i] <- name
  }
  fields
}

encode_sizes <- function(...) writeBin(as.integer(c(...)), raw(), endian = "little")

encode_text <- function(text) {
  bytes <- charToRaw(text)
  c(encode_sizes(length(bytes)), bytes)
}

encode_field <- function(name, value) {
  if (is.character(value)) {
    texts <- unlist(lapply(value, encode_text), use.names = FALSE)
    return(c(encode_text(name), encode_sizes(kinds[["text"]], 1L, length(value)), texts))
  }
  if (length(dim(value)) == 2L) value <- as.matrix(value)
  if (!is.numeric(value) && !is.logical(value)) {
    refuse(name, " must be real numbers or text, not a ", class(value)[1L])
  }
  dims <- if (is.null(dim(value))) length(value) else dim(value)
  if (length(dims) == 2L) value <- t(value)
  numbers <- writeBin(as.double(value), raw(), endian = "little")
  kind <- if (is.logical(value)) "flag" else "float"
  c(encode_text(name), encode_sizes(kinds[[kind]], length(dims), dims), numbers)
}

encode <- function(fields) {
  fields <- fields[!vapply(fields, is.null, NA)]
  c(encode_sizes(length(fields)), unlist(Map(encode_field, names(fields), fields), use.names = FALSE))
}

# refuse reports a mistake that a traceback would not help with.
refuse <- function(...) stop(errorCondition(paste0(...), class = "plain_error"))
