"""From the claims of all of a patient's notes to episodes, each with a start and an end."""
