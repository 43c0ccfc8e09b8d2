\name{unshuffle_compare}
\alias{unshuffle_compare}
\title{Compare Estimators}
\description{
  Runs estimators on shared datasets, each in a process of its own.
}
\usage{
unshuffle_compare(estimators = NULL, ..., study = NULL, progress = TRUE)
}
\arguments{
  \item{estimators}{names, paths of plugins and functions, in a list or a
    vector. A function's name in the list is its label.}
  \item{...}{the flags of the \command{compare} program, with \code{_} for
    \code{-}. A vector makes a grid. \code{generator} and \code{metrics} also
    take functions. \code{data} takes correctly linked data: a file, a list of
    \code{X} and \code{Y}, or a data frame with \code{x} and \code{y} to name
    its columns.}
  \item{study}{a study file, which the other arguments override.}
  \item{progress}{whether a long call shows how it is going.}
}
\details{
  An estimator is \code{function(X, Y)}, and returns a list with
  \code{permutation}, \code{coefficients} or both. It travels with the variables,
  functions and options that its code names. With \code{out}, those are stored
  where only you can read them, and a change to any sets its results aside.

  The session repeats a few of the workers' calls, in a fork where it can, and
  refuses a function that answers differently there. Read what did not travel
  into a variable outside the function, or set it inside.
}
\value{
  A data frame with the columns of \code{compare --format csv}: a row for each
  estimator, cell and metric. Notes are warnings. If an estimator fails every
  trial, that is an error, whose \code{table} has the results.
}
\examples{
ridge <- function(X, Y, lambda = 1) {
  list(coefficients = solve(crossprod(X) + diag(lambda, ncol(X)), crossprod(X, Y)))
}
results <- unshuffle_compare(list("onestep", ridge), snr = c(2, 5), trials = 5, workers = 1)
subset(results, metric == "b_error", c(estimator, snr, estimate, low, high))
unshuffle_stop()
}
