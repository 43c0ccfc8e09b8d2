\name{unshuffle_stop}
\alias{unshuffle_stop}
\title{End the Compare Process}
\description{
  The package keeps one \command{compare} process alive between calls. It ends
  with R, after an interrupt, or when this function is called. The next call
  starts another.
}
\usage{
unshuffle_stop()
}
\details{
  The program is the one named by the environment variable
  \env{UNSHUFFLE_BINARY}; or else the one that was built when the package was
  installed from a checkout; or else the first of Unshuffle's on \env{PATH}, in
  \env{GOBIN} or in \file{~/go/bin}. To get it, install Go, and in a checkout
  run \command{go install ./cmd/compare}. It must have the interface version
  that the package knows.
}
\value{
  Nothing.
}
