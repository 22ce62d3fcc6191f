"""Keeping a slide's sentences in order around right-to-left names."""

from typing import Any

from shapdash.display import displayed


def keep_left_to_right(slide: Any) -> None:
    """Mark the end of each such name. This comes last, since fitting text could cut a mark off."""
    roots = [slide.element, *(shape.chart.element for shape in slide.shapes if shape.has_chart)]
    if slide.has_notes_slide:
        roots.append(slide.notes_slide.element)
    for root in roots:
        for text in root.xpath(".//a:t | .//c:strCache//c:v"):
            text.text = displayed(text.text or "")
        for paragraph in root.xpath(".//a:p[a:r]"):  # a template may run from right to left
            paragraph.get_or_add_pPr().set("rtl", "0")
