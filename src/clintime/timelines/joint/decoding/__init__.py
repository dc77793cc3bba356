"""From the network's scores to times with bounds."""
