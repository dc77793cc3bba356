"""What cannot be otherwise. The rules' choice and the ranker's candidates must both pass these."""
