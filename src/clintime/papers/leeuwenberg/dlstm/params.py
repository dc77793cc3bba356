from pydantic import Field

from clintime.papers.leeuwenberg.regression.params import RegressionParams


class DlstmParams(RegressionParams):
    key = "dlstm"

    lstm_size: int = Field(200, ge=1)
    learned_size: int = Field(100, ge=1)
    """Of the embedding that is learned beside the frozen one."""
