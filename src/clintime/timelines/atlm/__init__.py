"""The absolute timeline model of Leeuwenberg and Moens 2020, and the parts that `dlstm` shares with it."""
