# Repeats a worker's call on the session's own function, and refuses a copy that answers otherwise.

# Answers agree if they are within this share of their size. Threads change the last digits.
tolerance <- 1e-6
# One number, such as a residual, may be nothing but rounding, and then has no size to go by.
rounding <- 1e-9
# R's timers count milliseconds, so one may show this many seconds more than a call took.
tick <- 0.001

# new_watch runs in a worker, where its text is part of the script. The driver tells its result of each call
# beforehand, and is given a function that records the first answer with each set of parameters and sizes.
new_watch <- function(script) {
  most_calls <- 4L
  # These arguments may differ in every trial or cell, without making another kind of call.
  varying <- c("seed", "sigma", "snr", "h", "share", "level")
  recorded <- new.env()
  shape <- function(value) if (is.list(value)) lapply(value, shape) else c(NROW(value), NCOL(value))
  function(first, named) {
    folder <- Sys.getenv("UNSHUFFLE_CALLS")
    if (length(recorded) >= most_calls || !dir.exists(folder)) {
      return(NULL)
    }
    steady <- lapply(named[!names(named) %in% varying], function(value) if (length(value) == 1L) value else NROW(value))
    kind <- as.integer(charToRaw(deparse1(list(script, shape(first), steady))))
    hash <- Reduce(function(hash, byte) (257 * hash + byte) %% 2^44, kind, 0)
    file <- file.path(folder, sprintf("%.0f.call", hash))
    random_state <- globalenv()$.Random.seed
    function(answer, seconds) {
      recorded[[file]] <- TRUE
      if (!file.exists(file)) {
        draft <- paste0(file, Sys.getpid())
        call <- list(script = script, given = c(unname(first), named), random_state = random_state)
        saveRDS(c(call, list(answer = answer, seconds = seconds)), draft, compress = FALSE)
        file.rename(draft, file)
      }
    }
  }
}

verify_call <- function(f, label, call, in_study) {
  refuse_copy <- function(finding) {
    refuse(
      label, " ", finding, ", on the same data and seed. It depends on something that is not copied, such as a ",
      "package's option or setting, a name that it looks up as it runs, or an earlier call; read that into a ",
      "variable outside the function, or set it inside"
    )
  }
  failed <- function(e) refuse_copy(paste0("fails in this session (", conditionMessage(e), ") but not in a worker"))
  here <- tryCatch(repeat_call(f, call), error = failed)
  there <- list(parts = parts_of(call$answer), seconds = call$seconds)
  differing <- differences(here$parts, there$parts)
  if (length(differing) == 0L) {
    return()
  }
  # What differs between two calls here, as a process ID does, says nothing about the copy.
  unsteady <- differences(here$parts, tryCatch(repeat_call(f, call), error = failed)$parts)
  for (name in setdiff(differing, unsteady)) {
    if (!may_be_a_time(name, here, there)) refuse_copy(contrast(name, here$parts[[name]], there$parts[[name]]))
  }
  # A study has its own check of this, and a way to waive it.
  if (!in_study && !all(is_extra(unsteady))) {
    refuse(
      label, " gives other answers for one seed, so its copy cannot be checked; draw only from R's generator as it ",
      "is seeded for you, or put the function in a script and give the path"
    )
  }
}

# repeat_call prefers a fork, in which the function cannot change the session. Not every library or IDE survives one.
repeat_call <- function(f, call) {
  forked <- tryCatch(answer_in_fork(f, call), error = function(e) NULL)
  if (is.list(forked)) forked else answer_here(f, call)
}

answer_here <- function(f, call) {
  usual <- globalenv()$.Random.seed
  on.exit(set_random_state(usual))
  set_random_state(call$random_state)
  start <- Sys.time()
  utils::capture.output(answer <- suppressWarnings(suppressMessages(do.call(f, call$given))))
  list(parts = parts_of(answer), seconds = as.double(Sys.time()) - as.double(start))
}

set_random_state <- function(state) {
  session <- globalenv()
  if (is.null(state)) rm(".Random.seed", envir = session) else session$.Random.seed <- state
}

answer_in_fork <- function(f, call) {
  job <- parallel::mcparallel(mc.set.seed = FALSE, silent = TRUE, {
    sink(file(nullfile(), "w"), type = "message")
    grDevices::pdf(NULL)
    answer_here(f, call)
  })
  result <- NULL
  # The child may be waiting for threads that did not come with it.
  on.exit(if (is.null(result)) {
    tools::pskill(job$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(job))
  })
  result <- suppressWarnings(parallel::mccollect(job, wait = FALSE, timeout = 5 + 10 * call$seconds))
  result[[1L]]
}

# parts_of gives an answer's numbers by name. Of a text, only its presence counts.
parts_of <- function(answer) {
  answer <- if (is.list(answer)) as.list(answer) else list()
  extras <- as.list(answer[["extras"]])
  parts <- c(answer[names(answer) != "extras"], stats::setNames(extras, sprintf("extras.%s", names(extras))))
  lapply(Filter(Negate(is.null), parts), function(part) {
    if (length(dim(part)) == 2L) part <- as.matrix(part)
    if (is.numeric(part) || is.logical(part)) as.double(part) else double()
  })
}

differences <- function(ours, theirs) {
  Filter(function(name) !is.na(place_of_gap(name, ours[[name]], theirs[[name]])), union(names(ours), names(theirs)))
}

# place_of_gap is the first entry at which two parts differ, 0 if their sizes do, and NA if they agree.
place_of_gap <- function(name, ours, theirs) {
  if (is.null(ours) || is.null(theirs) || length(ours) != length(theirs)) {
    return(0L)
  }
  slack <- tolerance * max(0, abs(ours[is.finite(ours)])) + rounding * (length(ours) == 1L && name != "coefficients")
  which(is.na(ours) != is.na(theirs) | (ours != theirs & abs(ours - theirs) > slack))[1L]
}

contrast <- function(name, ours, theirs) {
  place <- place_of_gap(name, ours, theirs)
  if (place == 0L) {
    return(sprintf("answers differently in a worker than in this session, in %s", name))
  }
  sprintf("gives %.7g for %s in this session but %.7g in a worker", ours[place], name, theirs[place])
}

is_extra <- function(names) startsWith(as.character(names), "extras.")

# A rounded timer can read alike in two calls here by chance.
may_be_a_time <- function(name, here, there) {
  fits <- function(side) isTRUE(side$parts[[name]] >= 0 & side$parts[[name]] <= side$seconds + tick)
  is_extra(name) && fits(here) && fits(there)
}
