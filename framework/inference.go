package framework

import "gonum.org/v1/gonum/mat"

// Inference is what an estimator can say of its own error. Any part may be left out.
type Inference struct {
	// Intercept has one for each response, if X and Y were centred and the fit has an intercept.
	Intercept []float64
	// Covariance is that of the first response's coefficients and any intercept, then the second's, and so on.
	Covariance *mat.Dense
	// Freedom is the degrees of freedom for Student's t, or 0 for a Gaussian.
	Freedom float64
	// Weights has each row's weight in the fit, from 0 to 1.
	Weights []float64
	// Sigma is the noise's standard deviation in each response.
	Sigma []float64
	// ShareInterval has the two ends of an interval for the moved share.
	ShareInterval []float64
	// Ceiling is the largest share of wrong links that the file allows at the level asked.
	Ceiling *float64
	// Duplicates lists the wrong links that no permutation can mend.
	Duplicates []Duplicate
	// Notes describe the fit, and are no warnings.
	Notes []string
}

// Duplicate is a row of Y that belongs, with some probability, to a row of X that has its own responses too.
type Duplicate struct {
	Row, Source int
	Probability float64
}
