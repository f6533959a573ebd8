"""From texts to translations: routing, the pipeline, the cache and explanations."""
