"""System combination: minimum-Bayes-risk selection and confusion networks."""
