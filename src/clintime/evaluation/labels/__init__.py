"""What a corpus's labels are like, and how far its labellers agree."""
