import pytest

from tests.documents import translated

# The words in capitals are the text.
PAGE = """\
---
title: a page
---
# TEA `code` #

TEA
===

> [!NOTE]
> TEA **AND** _MILK_.
> [A LINK](http://a.example/x_y "title"), <https://b.example> $x_1 * y$ {{ name }}.\x20\x20
> TEA\\*[^1]

- [ ] TEA <kbd>ctrl</kbd> <span class="x">MILK</span>
  1. [![A BADGE](b.svg)][ref]

| TEA | A \\| B |
| --- | :-: |
| `x\\|y` TEA | ~~MILK~~ |

```python
print("tea")
```

    indented code

$$
x = y
$$

<div class="x">
  <p>TEA</p>
</div>

[ref]: http://c.example "title"
[^1]: A NOTE.
"""


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_only_prose_changes(end):
    page = PAGE.replace("\n", end)
    source = page.lower().replace("[!note]", "[!NOTE]")
    assert translated(source, "markdown") == page


def test_wrapped_lines_are_one_sentence():

    written = translated("> - a long\n>   line.\n>   another\n\n很长\n的句子\n", "markdown")
    assert written == "> - A LONG LINE.\n>   ANOTHER\n\n很长的句子\n"


def test_a_label_that_names_its_link_still_does():
    definition = "\n\n[tea]: /tea\n"
    assert translated("[tea]" + definition, "markdown", lambda _: "茶") == "[茶][tea]" + definition


@pytest.mark.parametrize(
    ("source", "translation", "written"),
    [
        ("a _b_ c", "我<span id=1>很</span>好", "我*很*好"),
        ("**a.** b", "<span id=0>注意。</span>请看", "**注意。** 请看"),
        ("first", "1. one", "1\\. one"),
        ("first", "# one *two*", "\\# one \\*two\\*"),
        ("a [b](c)", "好!<span id=1>看</span>", "好\\![看](c)"),
        ("|a|\n|-|", "x|y", "|x\\|y|\n|-|"),
    ],
)
def test_a_translation_makes_no_markup_and_breaks_none(source, translation, written):
    assert translated(source, "markdown", lambda _: translation) == written
