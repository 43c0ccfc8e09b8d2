by_rank <- function(y, fitted) order(fitted)[rank(y, ties.method = "first")]
