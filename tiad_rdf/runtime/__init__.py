"""What long work needs: progress, worker processes and the bundled resources."""
