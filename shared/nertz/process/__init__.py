"""What every running process needs: logs, meters and shutdown."""
