"""What every compiled module builds on: spans, vector scans, buffers and the meter of limits."""
