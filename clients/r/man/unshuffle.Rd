\name{unshuffle}
\alias{unshuffle}
\title{Fit a Regression to Mislinked Data}
\description{
  Fits a linear, generalised linear or Cox model to data in which some responses may belong to other rows,
  and estimates the share of such wrong links.
}
\usage{
unshuffle(formula, data = NULL, subset, na.action, blocks = NULL,
          trusted = NULL, scores = NULL, with_y = NULL, max_share = NULL,
          estimator = "auto", level = 0.95, bootstrap = NULL, seed = 1,
          contrasts = NULL, workers = NULL, threads = NULL, timeout = NULL,
          progress = TRUE, share = NULL, family = NULL, \dots)
}
\arguments{
  \item{formula, data, subset, na.action, contrasts}{as for \code{\link{lm}}.
    \code{cbind(y1, y2)} gives several responses. A \code{Surv(time, event)}
    response means a Cox model. An offset stays with the response.}
  \item{family}{\code{gaussian}, \code{binomial}, \code{poisson},
    \code{Gamma(link = "log")}, or one of the names \code{"gaussian"},
    \code{"binomial"}, \code{"poisson"}, \code{"gamma"} and \code{"cox"}.}
  \item{blocks}{a column within whose equal values alone links go wrong. Like
    \code{trusted} and \code{scores}, it is looked up in \code{data} first, and
    may be a formula such as \code{~ ward + month} or a column's name.}
  \item{trusted}{a column that is \code{TRUE}, 1 or \code{"yes"} where the link
    is known to be right. \code{NA} means that it is not known.}
  \item{scores}{columns that may predict a wrong link, such as a linker's score.}
  \item{with_y}{the variables of the formula that came in the same record as
    the responses, as in \code{age} or \code{~ age + sex}.}
  \item{max_share}{a ceiling on the expected share of wrong links.}
  \item{share}{the known share of wrong links.}
  \item{estimator}{a name such as \code{"mixture"} or \code{"naive"}, a
    plugin's path, or a function as for \code{\link{unshuffle_compare}}.}
  \item{level}{the level of the intervals.}
  \item{bootstrap}{the number of resamples for intervals, in place of the
    sandwich; 0 for no intervals.}
  \item{seed}{decides the estimator's randomness and any resamples.
    \code{set.seed} has no effect on them.}
  \item{workers, threads}{how many resamples are fitted at once, and the
    threads of each fit.}
  \item{timeout}{the longest time for one fit, in seconds or as \code{"10m"}.}
  \item{progress}{whether a long call shows how it is going.}
  \item{\dots}{further side columns, by name, which are looked up as
    \code{blocks} is:
    \describe{
      \item{\code{probability}}{each link's probability of being right.}
      \item{\code{audit}}{the result of checking a random sample of the links:
        \code{TRUE} where right, \code{FALSE} where wrong, \code{NA} elsewhere.}
      \item{\code{cluster}}{columns within whose equal values rows may be dependent.}
      \item{\code{weights}}{sampling weights. The intervals are a sandwich, as
        for a survey, and so are not those of \code{lm}.}
      \item{\code{offset}, \code{event}}{in place of \code{offset()} and
        \code{Surv()} in the formula.}
    }}
}
\details{
  The columns are centred and scaled for the estimator, and the results are in
  their own units. A formula without an intercept passes them untouched. A
  collinear column gets \code{NA}.

  \code{"auto"} has the intervals of \code{"mixture"} when it keeps that
  answer. After a full shuffle it has them only if the links are sure. A
  doubtful fit gives a warning and is not corrected. Its intervals hold for every
  share up to \code{ceiling}, and it has no standard errors. Other notes are
  printed with the fit.

  \code{tidy}, \code{glance} and \code{augment} work on a fit, and so do the
  packages \pkg{modelsummary}, \pkg{emmeans} and \pkg{marginaleffects}.
}
\value{
  An object of class \code{"unshuffle"}, with \link[=predict.unshuffle]{the
  usual methods}. A part that the estimator does not give is \code{NULL}, or
  \code{NA} for a share.
  \item{coefficients, sigma}{as for \code{lm}.}
  \item{moved_share, moved_share_low, moved_share_high}{the share of wrong
    links, and its interval.}
  \item{ceiling}{the largest share of wrong links that the data allow.}
  \item{trust, doubts, notes}{\code{"ok"} or \code{"doubtful"}, the reasons,
    and all that there is to know about the fit.}
  \item{permutation}{for each response in the model frame, the row of that
    frame to which it belongs.}
  \item{in_place, link_probability}{the chance that each link is right as it
    was given, and as the permutation has it.}
  \item{links}{a data frame with each row's status, and the row name of its
    partner where that is known with confidence.}
  \item{sensitivity}{for a doubtful fit, the coefficients under assumed shares.}
}
\examples{
set.seed(1)
linked <- data.frame(dose = rnorm(300), ward = gl(3, 100))
linked$pressure <- 120 - 2 * linked$dose + rnorm(300, sd = 0.5)
wrong <- sample(300, 60)
linked$pressure[wrong] <- linked$pressure[rev(wrong)]
linked$checked <- !seq_len(300) \%in\% wrong & runif(300) < 0.2

fit <- unshuffle(pressure ~ dose + ward, linked, trusted = checked)
summary(fit)
confint(fit)
predict(fit, data.frame(dose = 1, ward = "2"), interval = "confidence")
plot(fit)
unshuffle_stop()
}
