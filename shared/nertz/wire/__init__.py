"""What crosses the network: frames, HTTP bodies and the two encodings."""
