"""markdown-it, with GitHub's extensions, made to note how each inline construct was written."""

import re

from markdown_it import MarkdownIt
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from motet_shared.cancellation import stop_if_cancelled

_NOTED = ("escape", "backticks", "link", "image", "autolink", "html_inline", "math_inline")

# What site generators read, and elements whose content is code.
_DIRECTIVE = re.compile(
    r"(?<![^\n])(?:\[[ xX]\] |\[![A-Za-z]+\]|\[TOC\]|(?::::|!!!).*)|\{(?:%[^%]*%|[#:.][^{}\n]*)\}"
)
_VERBATIM = re.compile(
    r"\[\[[^\[\]\n]+\]\]|\{\{[^{}]*\}\}|<(code|kbd|samp|var|tt|script|style)\b[^<>]*>[^<]*</\1>"
    r"""|<(\w++)(?=[^<>]*(?:translate=["']?no|notranslate))[^<>]*>[^<]*</\2>"""
)
_FOOTNOTE_MARK = re.compile(r"\[\^[^\s\[\]]+\]")
_EXTENSIONS = {"directive": _DIRECTIVE, "verbatim": _VERBATIM, "footnote_mark": _FOOTNOTE_MARK}


def _extension(state: StateInline, silent: bool) -> bool:
    for kind, pattern in _EXTENSIONS.items():
        found = pattern.match(state.src, state.pos, state.posMax)
        if found and not state.src.startswith("(", found.end()):  # which would make it a link
            if not silent:
                state.push(kind, "", 0).meta["written"] = found[0]
            state.pos = found.end()
            return True
    return False


def _checkpoint(*_: object) -> bool:
    """A rule that matches nothing. It comes first, so that the parser can be stopped."""
    stop_if_cancelled()
    return False


def _noting(rule: RuleFuncInlineType) -> RuleFuncInlineType:
    """Gives the rule's last token its source. Of a link, that is what follows the label."""

    def noted(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        if not silent and len(state.tokens) > count:
            token, written = state.tokens[-1], state.src[start : state.pos]
            if written.startswith(("[", "![")):
                label_start = start + written.index("[") + 1
                label_end = state.md.helpers.parseLinkLabel(state, label_start - 1)
                written = state.src[label_end : state.pos]
                # A label that also names the link's definition is about to be translated.
                if written in ("]", "][]"):
                    written = f"][{state.src[label_start:label_end]}]"
            token.meta["written"] = written
        return True

    return noted


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 40}).enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).use(dollarmath_plugin, allow_space=False, allow_digits=False)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.disable("footnote_ref")  # which takes quadratic time
    parser.disable("text_join")  # which would hide what was escaped
    ruler = parser.inline.ruler
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        if name in _NOTED:
            ruler.at(name, _noting(rule))
    ruler.after("text", "extension", _extension)
    ruler.before("text", "checkpoint", _checkpoint)
    parser.block.ruler.before("table", "checkpoint", _checkpoint)
    return parser


PARSER = _parser()
