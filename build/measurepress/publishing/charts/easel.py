"""The build's one Chrome. This module is cheap to import."""

from functools import cached_property
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from measurepress.publishing.chrome import Chrome, Tab


class Easel:
    """Starts Chrome when it is first needed, and closes it at the end of a `with`."""

    def __init__(self, expects_stills: bool = False) -> None:
        """False suits a first build, in which every chart is new but its stills may be committed."""
        self._expects_stills = expects_stills

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """Another process gets one that is never set up early."""
        return Easel, ()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        if "chrome" in vars(self):
            self.chrome.close()

    @cached_property
    def chrome(self) -> "Chrome":
        from measurepress.publishing.chrome import Chrome

        return Chrome()

    @cached_property
    def plotly_tab(self) -> "Tab":
        from measurepress.publishing.charts.browser import plotly_tab

        return plotly_tab(self.chrome)

    def set_up(self) -> None:
        """Returns at once. Chrome takes as long to load Plotly's script as Python takes to import Plotly."""
        if self._expects_stills:
            _ = self.plotly_tab
