"""`Session`, and what is built on its answers: solutions, outcomes, reports and proofs."""
