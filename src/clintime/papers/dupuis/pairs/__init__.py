"""The pair dataset that `bert-pair` learns from."""
