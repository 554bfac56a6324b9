"""Time limits, the disk cache, threads, worker processes and the cluster."""
