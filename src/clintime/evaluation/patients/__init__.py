"""Questions about fictional patients, answered from their episodes and by two baselines."""
