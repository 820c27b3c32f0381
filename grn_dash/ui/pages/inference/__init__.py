"""The Network inference page: who regulates whom?"""

from grn_dash.ui.pages.inference.page import PAGE

__all__ = ["PAGE"]
