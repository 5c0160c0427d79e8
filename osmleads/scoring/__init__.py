"""The weights of the score of ranks 7 and 8: fitting them, and refitting them to a ledger's decisions."""
