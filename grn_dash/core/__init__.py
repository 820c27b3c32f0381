"""What every layer shares: declarations, results, progress and errors."""
