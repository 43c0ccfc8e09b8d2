# Reads a model's family, and the response that goes with it.

# The program knows each of R's families with one link.
glm_links <- c(gaussian = "identity", binomial = "logit", poisson = "log", gamma = "log")

# family_name takes what glm does, or "cox". It is NULL if the user has named none.
family_name <- function(family, response) {
  if (is.function(family)) family <- family()
  if (inherits(family, "family")) {
    name <- tolower(family$family)
    if (!identical(unname(glm_links[name]), family$link)) {
      refuse(
        "family ", family$family, " with the link ", family$link, " cannot be fitted; use gaussian, binomial, ",
        "poisson or Gamma(link = \"log\"), whose corrected intervals allow for overdispersion"
      )
    }
    family <- name
  }
  if (!inherits(response, "Surv")) {
    return(if (!is.null(family)) tolower(family))
  }
  if (!is.null(family) && !identical(family, "cox")) refuse("a Surv() response needs the family \"cox\"")
  if (attr(response, "type") != "right") refuse("only right-censored times can be fitted, as in Surv(time, died)")
  "cox"
}

# check_no_specials refuses terms that coxph reads in its own way, and that would pass for plain predictors here.
check_no_specials <- function(terms) {
  for (variable in Filter(is.call, as.list(attr(terms, "variables"))[-1L])) {
    name <- called_name(variable[[1L]])
    if (name == "cluster") refuse("give ", deparse1(variable), " as the argument cluster")
    if (name %in% c("strata", "tt", "frailty", "pspline", "ridge")) refuse(name, "() terms cannot be fitted")
  }
}

# response_numbers takes a factor's first level for 0 and the others for 1, as glm does.
response_numbers <- function(response, family) {
  if (inherits(response, "Surv")) response <- response[, "time"]
  if (is.factor(response) && identical(family, "binomial")) response <- response != levels(response)[1L]
  as_numbers("the response", response)
}

is_linear <- function(object) object$family == "gaussian"

inverse_link <- function(object) switch(object$link, identity = identity, logit = stats::plogis, log = exp)
