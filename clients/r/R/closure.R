# Copies a function with the values that it uses and no others, so that another R process can call it.

# Every model formula is read under these.
model_options <- c("contrasts", "na.action")

# detach_function returns the copy, and the options and attached packages that it needs. Each of the user's
# environments has a twin that holds only what is used, so that other variables leave the copy as it is.
detach_function <- function(f) {
  state <- new.env()
  state$packages <- character()
  state$scopes <- state$twins <- state$whole <- state$options <- list()
  for (name in model_options) copy_option(name, state)
  copy <- copy_value(f, state)
  # Of two packages with one name in them, the one attached last wins.
  packages <- sub("^package:", "", rev(intersect(search(), state$packages)))
  list(saved = list(copy = copy, options = state$options), packages = packages)
}

is_users <- function(scope) identical(scope, globalenv()) || !nzchar(environmentName(scope))

place_among <- function(scope, scopes) Position(function(other) identical(other, scope), scopes)

twin_of <- function(scope, state) {
  if (!is_users(scope)) {
    return(scope)
  }
  known <- place_among(scope, state$scopes)
  if (!is.na(known)) {
    return(state$twins[[known]])
  }
  parent <- if (identical(scope, globalenv())) scope else twin_of(parent.env(scope), state)
  twin <- new.env(hash = FALSE, parent = parent)
  state$scopes <- c(state$scopes, list(scope))
  state$twins <- c(state$twins, list(twin))
  twin
}

copy_value <- function(value, state) {
  if (isS4(value)) {
    return(value)
  }
  switch(typeof(value),
    environment = copy_environment(value, state),
    closure = if (is_users(environment(value))) copy_closure(value, state) else value,
    list = copy_list(value, state),
    language = copy_code(value, state),
    copy_attributes(value, state)
  )
}

copy_attributes <- function(value, state) {
  nested <- Filter(is.recursive, attributes(value))
  for (name in setdiff(names(nested), ".Environment")) attr(value, name) <- copy_value(nested[[name]], state)
  value
}

copy_list <- function(value, state) {
  copy <- unclass(value)
  copy[] <- lapply(copy, copy_value, state)
  `oldClass<-`(copy_attributes(copy, state), oldClass(value))
}

copy_closure <- function(f, state) {
  # Rebuilding it drops its source and byte code, which change while its meaning does not.
  bare <- utils::removeSource(f)
  copy_mentions(call("function", formals(bare), body(bare)), environment(f), state)
  copy <- as.function(c(formals(bare), list(body(bare))), twin_of(environment(f), state))
  copy_attributes(`attributes<-`(copy, attributes(bare)), state)
}

# copy_code gives a formula a twin of its environment, which would otherwise be stored whole.
copy_code <- function(code, state) {
  copy <- `oldClass<-`(utils::removeSource(unclass(code)), oldClass(code))
  scope <- attr(code, ".Environment")
  if (is.environment(scope)) {
    copy_mentions(code, scope, state)
    environment(copy) <- twin_of(scope, state)
  }
  copy_attributes(copy, state)
}

# copy_environment takes all of one that is used as a value, as it would a list.
copy_environment <- function(scope, state) {
  if (!is_users(scope) || identical(scope, globalenv())) {
    return(scope)
  }
  twin <- twin_of(scope, state)
  if (is.na(place_among(scope, state$whole))) {
    state$whole <- c(state$whole, list(scope))
    for (name in sort(ls(scope, all.names = TRUE, sorted = FALSE), method = "radix")) copy_variable(name, scope, state)
    attributes(twin) <- lapply(attributes(scope), copy_value, state)
  }
  twin
}

copy_mentions <- function(code, scope, state) {
  mentions <- mentions_of(code)
  # The names ..1 and ..2 are entries of the dots. The random state is for the trial's seed to decide.
  values <- setdiff(sub("^[.][.][0-9]+$", "...", mentions$values), ".Random.seed")
  for (name in values) copy_variable(name, home_of(name, scope, "any"), state)
  for (name in c(mentions$functions, methods_of(c(mentions$functions, mentions$values), scope))) {
    copy_variable(name, home_of(name, scope, "function"), state)
  }
  for (name in mentions$options) copy_option(name, state)
}

home_of <- function(name, scope, mode) {
  # An argument of the enclosing call may be missing, and is then of no use to the function either.
  has <- function(scope) tryCatch(exists(name, scope, mode = mode, inherits = FALSE), error = function(e) FALSE)
  while (!identical(scope, emptyenv()) && !has(scope)) scope <- parent.env(scope)
  scope
}

# methods_of lists the session's S3 methods for any generics among the names.
methods_of <- function(names, scope) {
  dotted <- sort(grep(".", ls(globalenv(), sorted = FALSE), fixed = TRUE, value = TRUE), method = "radix")
  is_method <- function(name) {
    any(startsWith(name, paste0(names, "."))) && suppressWarnings(utils::isS3method(name, envir = scope))
  }
  Filter(is_method, dotted)
}

copy_option <- function(name, state) {
  if (!name %in% names(state$options) && !is.null(getOption(name))) {
    state$options[[name]] <- NA # This ends the recursion of a function that reads its own option.
    state$options[[name]] <- copy_value(getOption(name), state)
  }
}

copy_variable <- function(name, home, state) {
  if (startsWith(environmentName(home), "package:")) state$packages <- union(state$packages, environmentName(home))
  twin <- twin_of(home, state)
  if (!is_users(home) || exists(name, twin, inherits = FALSE)) {
    return()
  }
  if (bindingIsActive(name, home)) {
    return(copy_active_binding(name, home, twin, state))
  }
  read <- if (name == "...") quote(base::list(...)) else as.call(list(list, as.name(name)))
  values <- tryCatch(eval(read, home), error = function(e) NULL)
  if (is.null(values)) {
    return()
  }
  assign(name, NA, twin) # This ends the recursion of a function that calls itself.
  copies <- lapply(values, copy_value, state)
  # Quoted code has no environment, and is most likely evaluated where it was found.
  for (code in Filter(function(value) is.language(value) && !is.object(value), values)) copy_mentions(code, home, state)
  if (name == "...") put_dots(copies, twin) else assign(name, copies[[1L]], twin)
}

copy_active_binding <- function(name, home, twin, state) {
  assign(name, NA, twin)
  copy <- copy_value(activeBindingFunction(name, home), state)
  rm(list = name, envir = twin)
  makeActiveBinding(name, copy, twin)
}

# put_dots evaluates them first, so that they keep no environment.
put_dots <- function(values, twin) {
  frame_of <- function(...) {
    list(...)
    environment()
  }
  assign("...", do.call(frame_of, values, quote = TRUE)[["..."]], twin)
}
