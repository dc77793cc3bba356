from pydantic import Field

from clintime.params.section import Section


class SvmParams(Section):
    key = "svm"

    window: int = Field(8, ge=1)
    """Tokens on each side of the mention."""
    folds: int = Field(10, ge=2)
    grid_search: bool = False
    """Choose each classifier's kernel, C and gamma, instead of taking the paper's appendix."""
