\name{unshuffle_estimate}
\alias{unshuffle_estimate}
\title{Run One Estimator}
\description{
  Runs an estimator on \code{X} and \code{Y} untouched: no centring, scaling or
  intercept.
}
\usage{
unshuffle_estimate(estimator, X, Y, sigma = NULL, B = NULL, h = NULL,
                   permutation = NULL, blocks = NULL, trusted = NULL,
                   scores = NULL, seed = 1, threads = NULL, timeout = NULL,
                   progress = TRUE)
}
\arguments{
  \item{estimator}{a name such as \code{"altmin:iterations=5"}, a plugin's
    path, or a function as for \code{\link{unshuffle_compare}}.}
  \item{X, Y}{numeric matrices, vectors or data frames without missing values.}
  \item{sigma, B, h, permutation}{the noise's standard deviation, the
    coefficients, the number of moved rows and the true links. An estimator gets
    only those that it asks for.}
  \item{blocks, trusted, scores}{side information, with an entry for each row
    of \code{X}; see \code{\link{unshuffle}}.}
  \item{seed, threads, timeout, progress}{as for \code{\link{unshuffle}}.}
}
\value{
  A list, in which a part that the estimator does not give is \code{NULL}:
  \code{coefficients}, \code{permutation}, \code{standard_errors},
  \code{in_place}, \code{link_probability}, \code{moved_share},
  \code{iterations}, \code{converged}, \code{method}, \code{extras},
  \code{doubts}, \code{notes}, and the fit's own time in \code{seconds}.

  Row \code{i} of \code{Y} belongs to row \code{permutation[i]} of \code{X}.
  Notes are also warnings.
}
\examples{
set.seed(1)
X <- matrix(rnorm(2000), 200)
moved <- c(20:1, 21:200)
Y <- X[moved, ] + rnorm(2000, sd = 0.1)
answer <- unshuffle_estimate("onestep", X, Y)
all(answer$permutation == moved)
unshuffle_stop()
}
