"""Every message has a Chinese translation with the same values, and none is left over."""

import ast
import string
from pathlib import Path

import polib

PACKAGE = Path(__file__).parents[1] / "grader"


def marked_texts():
    for file in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(ast.Name("_" | "N_"), [ast.Constant(str() as text), *_]):
                    yield text


def template_texts():
    import jinja2

    environment = jinja2.Environment()
    for file in sorted(PACKAGE.rglob("*.html")):
        for call in environment.parse(file.read_text(encoding="utf-8")).find_all(jinja2.nodes.Call):
            if getattr(call.node, "name", "") == "_" and isinstance(
                call.args[0], jinja2.nodes.Const
            ):
                yield call.args[0].value


def entries():
    return [entry for file in PACKAGE.glob("_locale/zh/*.po") for entry in polib.pofile(str(file))]


def fields(text):
    return {(name, form) for _text, name, form, _how in string.Formatter().parse(text) if name}


def test_no_message_is_untranslated():
    translated = {entry.msgid for entry in entries() if entry.translated()}
    assert {*marked_texts(), *template_texts()} - translated == set()


def test_no_translation_is_stale():
    assert {entry.msgid for entry in entries()} - {*marked_texts(), *template_texts()} == set()


def test_translations_keep_their_values():
    assert [e.msgid for e in entries() if fields(e.msgid) != fields(e.msgstr)] == []
