"""What every running process needs: settings, logs and shutdown."""
