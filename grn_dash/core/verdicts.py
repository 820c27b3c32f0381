"""The verdicts that curated links and inferred edges share, strongest first."""

SPECIFIC = "specific"
ASSOCIATED = "associated"
NO_EVIDENCE = "no evidence"
UNTESTABLE = "untestable"
