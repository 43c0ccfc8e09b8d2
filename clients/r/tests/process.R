# The compare process ends with an interrupt and with R, and only one that the package knows is used.
source("helpers/expect.R")
slope <- function(value) unshuffle_estimate("naive", 1:20000, value * 1:20000)$coefficients[[1]]
await <- function(condition) {
  deadline <- Sys.time() + 60
  while (!condition()) if (Sys.time() > deadline) stop("it did not happen") else Sys.sleep(0.05)
}
processes <- function() {
  all <- read.table(text = system2("ps", "-A -o pid= -o ppid= -o stat=", stdout = TRUE))
  all[!startsWith(all[[3]], "Z"), ]
}
descendants <- function(pids) {
  all <- processes()
  children <- all[all[[2]] %in% pids, 1]
  if (length(children) > 0) c(children, descendants(children))
}

for (signal in c(tools::SIGINT, tools::SIGKILL)) {
  folder <- tempfile()
  dir.create(folder)
  at <- function(name) file.path(folder, name)
  writeLines(con = at("busy.R"), c(
    "setwd(commandArgs(TRUE)); writeLines(paste(Sys.getpid()), 'pid')",
    "stuck <- function(X, Y) { if (nrow(X) == 50) Sys.sleep(600); list(permutation = seq_len(nrow(X))) }",
    "tryCatch(unshuffle::unshuffle_compare(stuck, n = 50, p = 2, snr = 1, workers = 1), interrupt = function(e) {",
    "  while (!file.exists('go on')) Sys.sleep(0.05)",
    "  cat('slope', unshuffle::unshuffle_estimate('naive', 1:2, c(3, 6))$coefficients)",
    "})"
  ))
  # A job that a shell puts in the background would ignore interrupts.
  rscript <- file.path(R.home("bin"), "Rscript")
  job <- pipe(paste("R_TESTS= exec", rscript, at("busy.R"), folder, ">", at("log"), "2>&1"), "w")
  printed <- function(pattern) file.exists(at("log")) && any(grepl(pattern, readLines(at("log"), warn = FALSE)))
  await(function() printed("working for"))
  pid <- as.integer(readLines(at("pid")))
  await(function() length(descendants(pid)) >= 4)
  workers <- descendants(pid)
  tools::pskill(pid, signal)
  await(function() !any(workers %in% processes()[[1]]))
  file.create(at("go on"))
  suppressWarnings(close(job))
  stopifnot(printed("slope 3") == (signal == tools::SIGINT))
}

expect_close(slope(2), 2)
server <- function() unshuffle:::session$server$hello$pid
first <- server()
tools::pskill(first, tools::SIGINT)
expect_close(unlist(parallel::mclapply(1:4, slope, mc.cores = 2)), 1:4 + 0)
expect_close(slope(3), 3)
stopifnot(server() == first)
tools::pskill(first, tools::SIGKILL)
await(function() !first %in% processes()[[1]])
expect_close(slope(4), 4)
stopifnot(server() != first)

# The numbers of closed connections pass to the user's own files.
closeAllConnections()
paths <- replicate(3, tempfile())
files <- lapply(paths, file, "wb")
expect_close(slope(5), 5)
for (own in files) close(own)
stopifnot(file.size(paths) == 0)

# On Windows the process names its own pipes. This stand-in does so with FIFOs.
by_names <- tempfile()
writeLines(con = by_names, c(
  "#!/bin/sh",
  'mkfifo "$2.in" "$2.out"; printf "%s\\n" "$2.in" "$2.out" >"$2.new"; mv "$2.new" "$2"',
  paste("exec", shQuote(unshuffle:::find_program()), '"$1" <"$2.in" >"$2.out"')
))
Sys.chmod(by_names, "755")
Sys.setenv(UNSHUFFLE_BINARY = by_names)
assignInNamespace("on_windows", function() TRUE, "unshuffle")
expect_close(slope(6), 6)
stopifnot(file.exists(file.path(unshuffle:::session$server$folder, "pipes")), Sys.getenv("UNSHUFFLE_CALLS") == "")
last <- server()
unshuffle_stop()
await(function() !last %in% processes()[[1]])
writeLines(c("#!/bin/sh", "echo unknown 999 >&2"), by_names)
expect_error(slope(1), "did not start.*999")
assignInNamespace("on_windows", function() FALSE, "unshuffle")

other <- tempfile()
Sys.setenv(UNSHUFFLE_BINARY = other)
expect_error(slope(1), "no program")
for (script in c("echo unshuffle interface 999; exec cat", "echo unknown 999 >&2; exit 2")) {
  writeLines(c("#!/bin/sh", script), other)
  Sys.chmod(other, "755")
  expect_error(slope(1), "interface version.*999")
}
