"""A token's text, with what would be invisible in it made plain."""

import re
from html import escape

from measurepress.articles.values.wording import show

LINE_END = '<i class="line-end">\n</i>'
CONTROL_PICTURES = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n"} | {0x7F: 0x2421}
LONG = 20  # a longer token may be broken across lines


def token_html(text: str) -> str:
    visible = show(re.sub(r"\r\n", "\n", text).translate(CONTROL_PICTURES))
    html = escape(visible, quote=False).replace("\n", LINE_END)
    return f'<i class="breakable">{html}</i>' if len(text) > LONG else html
