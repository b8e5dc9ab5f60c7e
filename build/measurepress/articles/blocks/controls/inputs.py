"""The HTML of controls."""

from html import escape

from measurepress.articles.values.scope import Control
from measurepress.articles.words import Words

MAX_BUTTONS = 8


def controls_html(inputs: list[str], say: Words) -> str:
    """The berth holds their place while they are docked at the foot of the window."""
    reason = say.html("These controls need JavaScript. The page shows their opening state.")
    return (
        f'<div class="berth"><div class="controls">{"".join(inputs)}</div><noscript>{reason}</noscript></div>'
    )


def control_html(control: Control, index: int, name: str, label: str, play: str) -> str:
    """Disabled until the script wakes it, so that without JavaScript it promises nothing.

    `label` is HTML, and so is `play`, the name of a slider's button if it has one.
    """
    shared = f'name="{escape(name)}" disabled'
    words = [escape(word) for word in control.words]
    opening = f'class="control {control.kind}" data-control="{index}"'
    if control.kind == "switch":
        checked = " checked" * control.start
        switch = f'<input type="checkbox" role="switch" {shared}{checked}>'
        return f"<label {opening}>{switch} <span>{label}</span></label>"
    if control.kind == "slider":
        track = (
            f'min="0" max="{len(words) - 1}" value="{control.start}" aria-valuetext="{words[control.start]}"'
        )
        reading = f'<b aria-hidden="true">{words[control.start]}</b>'
        slider = f'<span>{label}</span> {reading} <input type="range" {track} {shared}>'
        if not play:
            return f"<label {opening}>{slider}</label>"
        button = f'<button class="play" type="button" aria-label="{play}" disabled></button>'
        row = f"{button}<label>{slider}</label>"
        return f'<div class="control slider playable" data-control="{index}">{row}</div>'
    if len(words) > MAX_BUTTONS:
        items = (
            f'<option value="{i}"{" selected" * (i == control.start)}>{w}</option>'
            for i, w in enumerate(words)
        )
        return f"<label {opening}><span>{label}</span> <select {shared}>{''.join(items)}</select></label>"
    buttons = (
        f'<label><input type="radio" value="{i}" {shared}{" checked" * (i == control.start)}>'
        f"<span>{word}</span></label>"
        for i, word in enumerate(words)
    )
    return f"<fieldset {opening}><legend>{label}</legend>{' '.join(buttons)}</fieldset>"
