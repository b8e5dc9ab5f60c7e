"""Groups lines into blocks as GitHub does. Python-Markdown's own rules for this differ and lose lines."""

import itertools
import re

from measurepress.articles.mistakes import Mistake, Mistakes
from measurepress.articles.syntax import running_on
from measurepress.articles.syntax.cursor import Cursor
from measurepress.articles.syntax.nodes import MAX_DEPTH, TOO_DEEP
from measurepress.articles.syntax.raw_html import BLOCK_TAGS
from measurepress.articles.syntax.rules.links import DEFINITION
from measurepress.patterns import regex

ITEM = regex(r"(?:[-+*]|(\d{1,9})[.)])(?=[ \t]|$)")
NOTE = regex(r"\[\^([^\s\[\]]+)\]:[ \t]*")
FENCE = regex(r"(`{3,}(?=[^`]*$)|~{3,})(.*)")
HEADING = regex(r"(#{1,6})(?:[ \t]+|$)")
RULER = regex(r"([-*_])(?:[ \t]*\1){2,}[ \t]*$")
UNDERLINE = regex(r"(=+|-+)[ \t]*$")
DIVIDER = regex(r"(?=.*\|)\|?[ \t]*:?-+:?[ \t]*(?:\|[ \t]*:?-+:?[ \t]*)*\|?[ \t]*$")
BLOCK_TAG = regex(r"</?(\w+)(?:[\s>]|/>|$)")
SECTION = regex(r":{3,}[ \t]*(.*?)[ \t]*$")
MAY_START_BLOCK = frozenset("-+*_=#>`~[<|:$0123456789")
ALONE = regex(r"<!--|\$\$(?!.*\$\$[ \t]*[^\s{.,;])")  # and not "$$x$$ is", which begins a sentence


class Block:
    def __init__(self, kind: str, line: int, label: str = "", indent: int = 0) -> None:
        self.kind, self.line, self.label, self.indent = kind, line, label, indent
        self.children: list[Block] = []
        self.lines: list[str] = []
        self.loose = False  # a list whose items are set apart
        self.closer = ""  # what must come before this block can end
        self.nested = 0  # how many <svg> are open within its own


class Outline:
    def __init__(self, first_line: int, mistakes: Mistakes) -> None:
        self.mistakes, self.top = mistakes, Block("top", first_line)
        self.open = [self.top]  # the containers around the last line
        self.leaf: Block | None = None
        self.blank_from: int | None = None  # the outermost container in which the last line was blank

    def read(self, lines: list[str]) -> Block:
        self.lines = lines
        self.last_line_with: dict[str, int] = {}  # each closer that has been looked for
        for number, text in enumerate(lines, self.top.line):
            self.number = number
            self._read(Cursor(text))
        self.depth = 1
        self._close()
        return self.top

    def _read(self, line: Cursor) -> None:
        self.depth = self._continued_containers(line)
        leaf, inside = self.leaf, self.depth == len(self.open)
        if leaf and leaf.closer and (inside or leaf.kind == "text") and self._continue_verbatim(leaf, line):
            self.blank_from = None
            return
        if not line.content:
            if leaf and leaf.kind == "code" and inside:
                line.skip(4)
                leaf.lines.append(line.text)
            else:
                self._close()
            self.blank_from = max(
                (i for i, block in enumerate(self.open) if block.kind == "quote"), default=0
            )
            return
        while line.indent < 4 and line.content[:1] in MAY_START_BLOCK and self._start_container(line):
            pass
        if line.content and not (
            line.indent < 4 and line.content[0] in MAY_START_BLOCK and self._start_leaf(line)
        ):
            self._add_text(line)
        self.blank_from = None

    def _continued_containers(self, line: Cursor) -> int:
        for depth, block in enumerate(self.open):
            if block.kind == "quote" and not line.take_quote_mark():
                return depth
            if block.kind in ("item", "note"):
                if line.indent < min(block.indent, 2 if block.kind == "note" else 99) and line.content:
                    return depth
                if not line.content and not block.children:
                    return depth
                line.skip(block.indent)
        return len(self.open)

    def _continue_verbatim(self, leaf: Block, line: Cursor) -> bool:
        if leaf.kind == "fence":
            marks = line.content.rstrip()
            if line.indent < 4 and marks.startswith(leaf.closer) and not marks.strip(leaf.closer[0]):
                self.leaf = None
            else:
                line.skip(leaf.indent)
                leaf.lines.append(line.text)
            return True
        if not line.content and running_on.is_math(leaf.closer) and not self._formula_goes_on(leaf.closer):
            return False
        leaf.lines.append(line.text if leaf.closer == "</pre>" else line.content)
        leaf.nested += line.content.count("<svg") - line.content.count("</svg>")
        if leaf.closer in line.content and (leaf.closer != "</svg>" or leaf.nested < 0):
            self._note_unfinished(leaf, line.content.partition(leaf.closer)[2])
        return True

    def _note_unfinished(self, leaf: Block, text: str) -> None:
        leaf.closer, leaf.nested = running_on.left_open(text), 0
        if leaf.closer and not self._is_closed_below(leaf.closer):
            leaf.closer = ""
        if leaf.label == "alone" and not leaf.closer and running_on.ends_its_block(text):
            self.leaf = None

    def _is_closed_below(self, closer: str) -> bool:
        if closer in ("-->", "$$"):
            return True  # or else it is reported as never closed
        if running_on.is_math(closer):
            return self._formula_goes_on(closer)
        if closer not in self.last_line_with:
            found = [number for number, text in enumerate(self.lines, self.top.line) if closer in text]
            self.last_line_with[closer] = max(found, default=0)
        return self.last_line_with[closer] > self.number

    def _formula_goes_on(self, closer: str) -> bool:
        return running_on.formula_goes_on(self.lines, self.number - self.top.line + 1, closer)

    def _in_paragraph(self) -> bool:
        return bool(self.leaf and self.leaf.kind == "text" and self.depth == len(self.open))

    def _start_container(self, line: Cursor) -> bool:
        if line.take_quote_mark():
            self._enter(Block("quote", self.number))
        elif note := NOTE.match(line.content):
            line.take(note[0])
            self._enter(Block("note", self.number, note[1].lower(), 4))
        elif (item := ITEM.match(line.content)) and not RULER.match(line.content):
            empty = not line.content[item.end() :].strip()
            if self._in_paragraph() and (empty or int(item[1] or 1) != 1):
                return False  # a wrapped line that happens to start with "2017."
            start = line.column
            line.take(item[0])
            gap = line.indent if line.indent <= 4 and not empty else 1
            indent = line.column + gap - start
            line.skip(gap)
            self._start_item(Block("item", self.number, item[0], indent))
        else:
            return False
        return True

    def _start_item(self, item: Block) -> None:
        self._close()
        siblings = self.open[-1].children
        if siblings and siblings[-1].kind == "list" and siblings[-1].label[-1] == item.label[-1]:
            siblings[-1].loose |= self._after_blank()
        else:
            self._add(Block("list", self.number, item.label))
        siblings[-1].children.append(item)
        self._push(item)

    def _start_leaf(self, line: Cursor) -> bool:
        text, paragraph = line.content, self.leaf if self._in_paragraph() else None
        if fence := FENCE.match(text):
            self.leaf = self._add(Block("fence", self.number, fence[2].strip(), line.indent))
            self.leaf.closer = fence[1]
        elif heading := HEADING.match(text):
            title = re.sub(r"(?:^|[ \t])#+$", "", text[heading.end() :].rstrip())
            self._add(Block("heading", self.number, f"h{len(heading[1])}")).lines = [title.strip()]
        elif paragraph and DIVIDER.match(text) and "|" in paragraph.lines[-1]:
            header = paragraph.lines.pop()
            self.leaf = self._add(Block("table", self.number - 1))
            self.leaf.lines = [header, text]
        elif paragraph and UNDERLINE.match(text) and not all(map(DEFINITION.match, paragraph.lines)):
            self._underline(paragraph, "h1" if text[0] == "=" else "h2")
        elif RULER.match(text):
            self._add(Block("ruler", self.number))
        elif section := SECTION.match(text):
            self._start_or_end_section(section[1])
        elif ALONE.match(text):
            self._start_text(text, "alone")
        elif (tag := BLOCK_TAG.match(text)) and tag[1].lower() in BLOCK_TAGS:
            self._start_text(text)
        else:
            return False
        return True

    def _underline(self, paragraph: Block, level: str) -> None:
        """The paragraph becomes a heading, apart from the link definitions that it begins with."""
        count = len(list(itertools.takewhile(DEFINITION.match, paragraph.lines)))
        heading = self._add(Block("heading", paragraph.line + count, level))
        paragraph.lines, heading.lines = paragraph.lines[:count], paragraph.lines[count:]

    def _start_or_end_section(self, label: str) -> None:
        if label:
            self._enter(Block("section", self.number, label))
            return
        self._close()
        if self.open[-1].kind == "section":
            self.open.pop()
        else:
            self.mistakes.add(
                self.number, "this ::: closes nothing; remove it, or indent it like its opening"
            )

    def _add_text(self, line: Cursor) -> None:
        leaf, inside = self.leaf, self.depth == len(self.open)
        if leaf and leaf.kind == "text":  # even where a quote's mark or an item's indent was left off
            leaf.lines.append(line.content)
            leaf.label = ""
            self._note_unfinished(leaf, line.content)
        elif line.indent >= 4:
            if not (leaf and leaf.kind == "code" and inside):
                leaf = self.leaf = self._add(Block("code", self.number))
            line.skip(4)
            leaf.lines.append(line.text)
        elif leaf and leaf.kind == "table" and inside:
            leaf.lines.append(line.content)
        else:
            self._start_text(line.content)

    def _start_text(self, text: str, label: str = "") -> None:
        leaf = self.leaf = self._add(Block("text", self.number, label))
        leaf.lines.append(text)
        self._note_unfinished(leaf, text)

    def _after_blank(self) -> bool:
        return self.blank_from is not None and self.blank_from < len(self.open)

    def _add(self, block: Block) -> Block:
        self._close()
        parent = self.open[-1]
        if parent.kind == "item" and parent.children and self._after_blank():
            self.open[-2].children[-1].loose = True
        parent.children.append(block)
        return block

    def _enter(self, block: Block) -> None:
        self._push(self._add(block))

    def _push(self, block: Block) -> None:
        self.open.append(block)
        self.depth = len(self.open)
        if self.depth > MAX_DEPTH:
            raise Mistake(TOO_DEEP, self.number)

    def _close(self) -> None:
        if self.leaf and self.leaf.kind == "fence":
            message = f"this fence is never closed; end it with {self.leaf.closer}, indented like its opening"
            self.mistakes.add(self.leaf.line, message)
            self.leaf.label = ""
        for block in self.open[self.depth :]:
            if block.kind == "section":
                self.mistakes.add(block.line, f"'::: {block.label}' is never closed; end it with :::")
        self.leaf = None
        del self.open[self.depth :]
