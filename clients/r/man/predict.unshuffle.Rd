\name{predict.unshuffle}
\alias{predict.unshuffle}
\alias{confint.unshuffle}
\alias{fitted.unshuffle}
\alias{plot.unshuffle}
\alias{residuals.unshuffle}
\alias{summary.unshuffle}
\alias{vcov.unshuffle}
\title{Methods for a Fit}
\description{
  These work as they do for \code{\link{lm}}, as do \code{print}, \code{coef},
  \code{sigma}, \code{nobs}, \code{formula}, \code{model.frame},
  \code{model.matrix} and \code{update}. \code{df.residual} gives the fewest
  degrees of freedom of any coefficient.
}
\usage{
\method{predict}{unshuffle}(object, newdata = NULL, se.fit = FALSE,
        interval = c("none", "confidence", "prediction"),
        level = object$level, type = "link",
        na.action = stats::na.pass, ...)
\method{confint}{unshuffle}(object, parm, level = object$level, ...)
\method{fitted}{unshuffle}(object, relinked = FALSE, ...)
\method{residuals}{unshuffle}(object, relinked = FALSE, ...)
\method{summary}{unshuffle}(object, ...)
\method{vcov}{unshuffle}(object, complete = TRUE, ...)
\method{plot}{unshuffle}(x, which = seq_len(if (is.null(x$in_place)) 1L else 2L),
     response = 1L, ...)
}
\arguments{
  \item{object, x}{a fit from \code{\link{unshuffle}}.}
  \item{newdata, se.fit, na.action}{as for \code{\link{predict.lm}}.}
  \item{interval}{the kind of interval. Only \code{"naive"} assumes the
    Gaussian noise that \code{"prediction"} needs. With several responses the
    result is a list of \code{fit}, \code{lwr} and \code{upr}.}
  \item{level}{the level of the intervals.}
  \item{type}{\code{"link"} for the linear predictor, or \code{"response"} for the
    mean. For a Cox model that is the hazard relative to that where every
    predictor is 0, not, as in \code{coxph}, where each is at its mean.}
  \item{complete}{whether a collinear column has a row and a column of \code{NA}.}
  \item{parm}{the names or numbers of some coefficients.}
  \item{relinked}{whether each response goes with the predictors that the
    permutation gives it. Uncertain links fit noise, so those residuals are too
    small.}
  \item{which}{1 for the residuals against the fitted values, and 2 for the
    probabilities of the links.}
  \item{response}{the name or number of the response to plot.}
  \item{...}{for \code{plot}, settings of the plot of residuals.}
}
\value{
  What the method gives for \code{lm}. An interval that the fit does not have
  is \code{NA}, with a warning. So is a prediction that cannot be estimated, as
  for an empty cell of an interaction.
}
