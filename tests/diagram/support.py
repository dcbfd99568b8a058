"""A layout's work, asked for by a style."""

from treeviewer.diagram.layouts.layout import Settings
from treeviewer.diagram.layouts.registry import layout_named


def lay_out(view, style, measure, **settings):
    return layout_named(style.layout).lay_out(view, Settings(measure, style.rows, style.notes, **settings))


def fit(view, style, room, measure, **options):
    return layout_named(style.layout).fit(view, Settings(measure, style.rows, style.notes), room, **options)
