"""This griffe extension lets the API reference read a field's explanation from `Annotated[int, "A sentence."]`.

Settings are declared in that form, so that one sentence serves both as a key's description and in the reference.
"""

import ast
from typing import Any

import griffe


class AnnotatedFields(griffe.Extension):
    """This extension moves the sentence in a field's `Annotated` type to its docstring, and leaves the plain type."""

    def on_attribute_instance(self, *, node: ast.AST | griffe.ObjectNode, attr: griffe.Attribute, **_: Any) -> None:
        match node, attr.annotation:
            case (
                ast.AnnAssign(annotation=ast.Subscript(slice=ast.Tuple(elts=[*_, last]))),
                griffe.ExprSubscript(canonical_name="Annotated", slice=griffe.ExprTuple(elements=[plain_type, *_])),
            ) if sentence := _text(last, attr.module):
                attr.docstring = attr.docstring or griffe.Docstring(sentence, parent=attr)
                attr.annotation = plain_type


def _text(node: ast.expr, module: griffe.Module) -> str:
    """Return the text of a string, or of an f-string that names the module's constants. Anything else has none."""
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.JoinedStr(values=parts):
            return "".join(_text(part, module) for part in parts)
        case ast.FormattedValue(value=ast.Name(id=name)) if isinstance(
            named := module.members.get(name), griffe.Attribute
        ):
            return str(ast.literal_eval(str(named.value)))
        case ast.FormattedValue():
            raise ValueError(f"The API reference cannot work out {ast.unparse(node)} in {module.path}. Write it out.")
    return ""
