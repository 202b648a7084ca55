"""What every compiled module builds on: spans, vector scans, buffers and limit checks."""
