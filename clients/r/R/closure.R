# Copies a function with the values that it uses, so that another R process can call it.

# free_names errs towards too many. A name whose first mention assigns to it is the function's own.
free_names <- function(f) {
  words <- unlist(lapply(c(as.list(formals(f)), list(body(f))), function(part) if (!missing(part)) all.names(part)))
  first <- !duplicated(words)
  assigned <- c("", utils::head(words, -1L)) %in% c("<-", "=", "for")
  setdiff(words[first & !assigned], c(names(formals(f)), "..."))
}

home_of <- function(name, scope) {
  while (!identical(scope, emptyenv()) && !exists(name, scope, inherits = FALSE)) scope <- parent.env(scope)
  scope
}

is_users <- function(scope) identical(scope, globalenv()) || !nzchar(environmentName(scope))

# detach_function returns the copy, and the attached packages that it needs. Each of the user's
# environments has a twin that holds only what is used, so that other variables leave the copy as it is.
detach_function <- function(f) {
  state <- new.env()
  state$packages <- character()
  state$scopes <- state$twins <- list()
  copy <- copy_value(f, state)
  # Of two packages with one name in them, the one attached last wins.
  list(copy = copy, packages = sub("^package:", "", rev(intersect(search(), state$packages))))
}

twin_of <- function(scope, state) {
  if (!is_users(scope)) {
    return(scope)
  }
  known <- Position(function(other) identical(other, scope), state$scopes)
  if (!is.na(known)) {
    return(state$twins[[known]])
  }
  parent <- if (identical(scope, globalenv())) scope else twin_of(parent.env(scope), state)
  twin <- new.env(hash = FALSE, parent = parent)
  state$scopes <- c(state$scopes, scope)
  state$twins <- c(state$twins, twin)
  twin
}

copy_value <- function(value, state) {
  if (typeof(value) == "list") {
    return(`attributes<-`(lapply(unclass(value), copy_value, state), attributes(value)))
  }
  if (typeof(value) != "closure" || !is_users(environment(value))) {
    return(value)
  }
  for (name in free_names(value)) copy_variable(name, environment(value), state)
  # Rebuilding it drops its source and byte code, which change while its meaning does not.
  bare <- utils::removeSource(value)
  copy <- as.function(c(formals(bare), list(body(bare))), twin_of(environment(value), state))
  `attributes<-`(copy, attributes(bare))
}

copy_variable <- function(name, scope, state) {
  home <- home_of(name, scope)
  if (startsWith(environmentName(home), "package:")) {
    state$packages <- union(state$packages, environmentName(home))
  } else if (is_users(home) && !exists(name, twin_of(home, state), inherits = FALSE)) {
    twin <- twin_of(home, state)
    twin[[name]] <- NA # This ends the recursion of a function that calls itself.
    # An argument of the enclosing call may be missing, and is then of no use to the function either.
    value <- tryCatch(list(get(name, home)), error = function(e) NULL)
    if (is.null(value)) rm(list = name, envir = twin) else assign(name, copy_value(value[[1L]], state), twin)
  }
  # Where a variable hides a function of the same name, a call still finds the function.
  if (is_users(home) && !exists(name, home, mode = "function", inherits = FALSE)) {
    copy_variable(name, parent.env(home), state)
  }
}
