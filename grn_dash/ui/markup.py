"""A Dash component that holds plain HTML as data, drawn by `assets/00-markup.js`.

Dash visits every component on the page at each step of each callback. With a component per table
cell, that took longer than the callback itself.
"""

from typing import Any

from dash.development.base_component import Component


class Markup(Component):
    """`tree` is the HTML; `children` are its components that Dash has to know, such as controls."""

    _namespace = "grn_dash"
    _type = "Markup"
    _prop_names = ("id", "tree", "children")
    _valid_wildcard_attributes = ()
    _base_nodes = ("children",)

    def __init__(self, content: Any, id: dict[str, str]) -> None:
        tree, children = flattened(content)
        super().__init__(id=id, tree=tree, children=children)


def flattened(content: Any) -> tuple[Any, list[dict[str, Any]]]:
    """An element becomes `[tag, attributes, *children]`, and any other component its number."""
    components: list[dict[str, Any]] = []

    def flatten(node: Any) -> Any:
        if isinstance(node, list | tuple):
            return ["", {}, *map(flatten, node)]
        if not isinstance(node, Component):
            return node
        if node._namespace != "dash_html_components":
            components.append(node.to_plotly_json())
            return {"component": len(components) - 1}
        attributes = {name: value for name, value in vars(node).items() if _is_attribute(name)}
        children = attributes.pop("children")
        listed = children if isinstance(children, list) else [children]
        return [node._type.lower(), attributes, *map(flatten, listed)]

    return flatten(content), components


def _is_attribute(name: str) -> bool:
    """Quicker than `to_plotly_json`, which asks for every attribute that an element could have."""
    return not name.startswith(("_", "available_"))
