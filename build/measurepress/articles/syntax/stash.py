"""While text becomes HTML, a placeholder stands in for each construct."""

import re
from typing import NamedTuple

from measurepress.articles.mistakes import Mistake
from measurepress.articles.placeholders import PLACEHOLDER, placeholder
from measurepress.articles.syntax.nodes import MAX_DEPTH, TOO_DEEP, Container, Node, NoteMark, Parts


class End(NamedTuple):
    node: Container


class Stash:
    def __init__(self) -> None:
        self.items: list[str | Node | End] = []
        self.contents: dict[Node, str] = {}
        self._ended: set[Node] = set()

    def token(self, item: str | Node | End) -> str:
        self.items.append(item)
        return placeholder(len(self.items) - 1)

    def replace(self, token: str, item: str | Node) -> None:
        self.items[int(token[1:-1])] = item

    def holding(self, node: Container, html: str) -> str:
        """The token of a construct whose children are this HTML."""
        self.contents[node] = html
        return self.token(node)

    def end(self, node: Container) -> str:
        """Makes all between the node's own token and this one its children."""
        self._ended.add(node)
        return self.token(End(node))

    def words(self, html: str, depth: int = 0) -> str:
        """About what a reader will see of it. A value, a formula or a citation counts as one letter."""

        def seen(token: re.Match[str]) -> str:
            item = self.items[int(token[1])]
            if isinstance(item, Node) and item in self.contents and depth < MAX_DEPTH:
                return self.words(self.contents[item], depth + 1)
            return (
                item if isinstance(item, str) else "" if isinstance(item, Container | End | NoteMark) else "x"
            )

        return re.sub(r"<[^<>]*>", "", PLACEHOLDER.sub(seen, html))

    def restore(self, html: str, depth: int = 0) -> Parts:
        nested = [Container(0)]
        for index, piece in enumerate(PLACEHOLDER.split(html)):
            item = self.items[int(piece)] if index % 2 else piece
            if isinstance(item, End):
                if item.node in nested:
                    del nested[nested.index(item.node) :]
            elif item:
                nested[-1].children.append(item)
            if isinstance(item, Container):
                if depth + len(nested) > MAX_DEPTH:
                    raise Mistake(TOO_DEEP, item.line)
                if item in self._ended:
                    nested.append(item)
                elif item in self.contents:
                    item.children = self.restore(self.contents[item], depth + len(nested))
        return nested[0].children
