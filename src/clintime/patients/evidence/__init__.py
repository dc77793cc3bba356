"""What each mention in one note says of its event: that it began, went on, ended or was ruled out, and when."""
