"""What can be learnt from finished hands: figures, the coach, and the luck of a deal."""
