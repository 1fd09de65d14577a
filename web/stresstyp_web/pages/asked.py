"""An answer on a page, with the other ways to get it."""

from typing import Any, NamedTuple

from stresstyp_db.answers import Table
from stresstyp_db.declarations import Parameter
from stresstyp_web.asking import Given
from stresstyp_web.downloads import KINDS
from stresstyp_web.endpoints import Endpoint
from stresstyp_web.links import Links


class Asked(NamedTuple):
    result: Any
    endpoint: Endpoint
    given: Given
    links: Links
    abridged_by: list[Parameter]
    """The limits on rows that the page has set by itself."""

    @property
    def command(self) -> str | None:
        name = self.endpoint.command
        return (
            name
            if name is None
            else self.links.equivalent(name or self.endpoint.name, self.endpoint.parameters, self.given)
        )

    def may_cut(self, table: Table) -> bool:
        return any(len(table.rows) >= (limit.option.on_screen or 0) for limit in self.abridged_by)

    def downloads(self, section: str | None = None, sort: str | None = None) -> dict[str, str]:
        """Each format's label, with the address of all the rows, or else what a form must send to get them."""
        one_table = section is not None or isinstance(self.result, Table)
        kinds = {name: kind for name, kind in KINDS.items() if one_table or name != "parquet"}
        if self.endpoint.body:
            return {kind.label: f"{name} {section or ''}" for name, kind in kinds.items()}
        address = self.links.url(self.endpoint.path, **self.given, section=section, sort=sort)
        start = f"{address}{'&' if '?' in address else '?'}format="
        return {kind.label: start + name for name, kind in kinds.items()}
