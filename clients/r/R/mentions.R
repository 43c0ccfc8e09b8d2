# Finds what code may take from outside itself: values, functions and options.

# These look up the name that their first argument spells.
lookups <- c("get", "get0", "mget", "exists", "match.fun", "do.call")

# mentions_of errs towards too many where a branch may leave a variable unassigned.
mentions_of <- function(code) {
  found <- list2env(list(values = character(), functions = character(), options = character()))
  scan_code(character(), code, found)
  lapply(as.list(found), unique)
}

# scan_code follows the order of evaluation. It takes and returns the names that the code has made its own.
# Those end in "()" if they are known to be functions, since a call passes over any other value.
scan_code <- function(own, code, found) {
  if (is.name(code)) note_names(found, "values", setdiff(as.character(code), c(own, "")))
  if (is.pairlist(code) || is.expression(code)) scan_each(own, as.list(code), found)
  if (!is.call(code)) {
    return(own)
  }
  callee <- code[[1L]]
  if (!is.name(callee)) scan_code(own, callee, found)
  if (is.name(callee) && !paste0(callee, "()") %in% own) note_names(found, "functions", as.character(callee))
  scan_call(own, called_name(callee), as.list(unclass(code))[-1L], found)
}

scan_call <- function(own, name, parts, found) {
  switch(name,
    `{` = ,
    `(` = ,
    `while` = ,
    `repeat` = scan_in_turn(own, parts, found),
    `for` = scan_code(c(scan_code(own, parts[[2L]], found), as.character(parts[[1L]])), parts[[3L]], found),
    `if` = scan_branches(scan_code(own, parts[[1L]], found), parts[-1L], found),
    `<-` = ,
    `=` = scan_assignment(own, parts[[1L]], parts[[2L]], found),
    `function` = scan_function(own, parts[[1L]], parts[[2L]], found),
    `$` = ,
    `@` = scan_code(own, parts[[1L]], found),
    `::` = ,
    `:::` = own,
    scan_arguments(own, name, parts, found)
  )
}

called_name <- function(callee) {
  if (is.call(callee) && identical(callee[[1L]], quote(`::`))) callee <- callee[[3L]]
  if (is.name(callee)) as.character(callee) else ""
}

note_names <- function(found, kind, names) assign(kind, c(found[[kind]], names), found)

scan_each <- function(own, parts, found) lapply(parts, function(part) scan_code(own, part, found))

scan_in_turn <- function(own, parts, found) Reduce(function(own, part) scan_code(own, part, found), parts, own)

scan_branches <- function(own, branches, found) {
  after <- scan_each(own, branches, found)
  if (length(after) == 2L) intersect(after[[1L]], after[[2L]]) else own
}

scan_function <- function(own, arguments, body, found) {
  scan_each(c(own, names(arguments)), c(as.list(arguments), list(body)), found)
  own
}

scan_assignment <- function(own, target, value, found) {
  if (is.call(value) && identical(value[[1L]], quote(`function`)) && !is.call(target)) {
    own <- c(own, paste0(target, c("", "()")))
  }
  own <- scan_code(own, value, found)
  # To replace a part, as in names(x)[1] <- "a", is first to read the whole.
  if (is.call(target)) scan_code(own, target, found)
  while (is.call(target)) {
    note_names(found, "functions", paste0(called_name(target[[1L]]), "<-"))
    target <- target[[2L]]
  }
  c(own, as.character(target))
}

scan_arguments <- function(own, name, parts, found) {
  spelt <- if (length(parts) > 0L && is.character(parts[[1L]])) setdiff(parts[[1L]], "")
  if (name == "getOption") note_names(found, "options", spelt)
  if (name %in% lookups) note_names(found, "values", setdiff(spelt, own))
  scan_each(own, parts, found)
  own
}
