"""Translation rules: extracting, scoring and looking them up."""
