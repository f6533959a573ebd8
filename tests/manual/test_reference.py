"""The manual's tables and commands agree with the code."""

import dataclasses
import re
import shlex
from typing import get_args

import msgspec
import pytest
import typer
from pydantic.alias_generators import to_camel

from motet.cli import build_app
from motet.training.recipe import PRESETS, Recipe, recipe_for
from motet.tuning import custom_strategies
from motet.tuning.plans import plan_model
from motet_gateway.api.app import gateway_app
from motet_gateway.api.routes.translate import TranslateReply, TranslateRequest
from motet_gateway.documents.formats import SUFFIXES, Format
from motet_gateway.translation.explanation import Explanation
from motet_models.align.names import AlignerName
from motet_models.combine.methods import METHODS
from motet_models.search.storage import DECODERS
from motet_models.views import VIEWS
from motet_services.local import LocalTransport
from motet_shared.meaning import contracts
from motet_shared.serving.metrics import exposition
from motet_shared.speech import CleaningStep, SpeechOptions
from tests.manual.pages import PAGES, ROOT, blocks, code_spans, names, tables

OPTIONS = "docs/options.md"
COMMANDS = typer.main.get_command(build_app()).commands
SERVERS = [COMMANDS[name] for name in ("serve", "fleet", "gateway", "service")]
MANUAL = [page for page in PAGES if page != "CHANGELOG.md"]  # which also names what is gone


def flags(command):
    """A command's options, by each name that they have."""
    shown = [each for each in command.params if not getattr(each, "hidden", False)]
    spelt = {flag: each for each in shown for flag in each.opts + each.secondary_opts}
    return {flag: each for flag, each in spelt.items() if flag.startswith("--")}


def fields(struct):
    return {field.encode_name for field in msgspec.structs.fields(struct)}


def listed(page, title, table=0):
    """The names in a table's first column, each with the rest of its row."""
    return {name: rest for first, *rest in tables(page, title)[table] for name in names(first)}


_STRATEGY_TABLES = [
    custom_strategies._StrategyTable,
    custom_strategies._SystemTable,
    custom_strategies._StepTable,
]
TABLES = {
    (OPTIONS, "Commands"): COMMANDS,
    (OPTIONS, "Server settings"): {flag for server in SERVERS for flag in flags(server)},
    (OPTIONS, "Translation options"): flags(COMMANDS["translate"]),
    (OPTIONS, "Training options"): flags(COMMANDS["train"]),
    (OPTIONS, "Presets"): PRESETS,
    (OPTIONS, "Recipe options"): fields(Recipe),
    (OPTIONS, "Decoders"): DECODERS,
    (OPTIONS, "Views"): VIEWS,
    (OPTIONS, "Aligners"): get_args(AlignerName),
    (OPTIONS, "Strategies"): {*plan_model(["phrase"], "full", ()), "pool-scored", "best", "fast"},
    (OPTIONS, "Strategy files"): set().union(*map(fields, _STRATEGY_TABLES)),
    (OPTIONS, "Strategy files", 1): {*METHODS, "rerank"},
    ("docs/api.md", "Request"): TranslateRequest.model_fields,
    ("docs/api.md", "Reply"): {field.alias for field in TranslateReply.model_fields.values()},
    ("docs/api.md", "Speech options"): {each.name for each in dataclasses.fields(SpeechOptions)},
    ("docs/api.md", "Explanations"): [
        to_camel(each.name) for each in dataclasses.fields(Explanation)
    ],
    ("docs/text.md", "Files"): get_args(Format),
    ("docs/translating.md", "Show the warnings"): names(contracts._KINDS),
    ("docs/translating.md", "Translate speech"): get_args(CleaningStep),
}


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table[1])
def test_a_table_lists_what_the_code_has(table):
    assert set(listed(*table)) == set(TABLES[table])


def test_each_server_setting_has_its_default_and_its_variable():
    for flag, (documented, *_) in listed(OPTIONS, "Server settings").items():
        options = [flags(server)[flag] for server in SERVERS if flag in flags(server)]
        assert {each.envvar for each in options} == {"MOTET" + flag[1:].upper().replace("-", "_")}
        defaults = {str(each.default).removesuffix(".0") for each in options}
        defaults -= {"None", "", "False"}
        assert defaults <= set(names(documented)) if defaults else not names(documented), flag


def test_each_recipe_option_has_its_default():
    default = PRESETS["default"]
    for name, (value, _) in listed(OPTIONS, "Recipe options").items():
        if names(value) == [value.strip("`")]:
            assert recipe_for("default", {name: value.strip("`")}) == default, name
        elif name != "decoders":
            assert msgspec.to_builtins(default)[name] in (None, "", ()), name


def test_each_preset_has_its_systems():
    for name, (systems, _) in listed(OPTIONS, "Presets").items():
        assert names(systems) in ([], list(PRESETS[name].decoders)), name


def test_each_format_has_its_suffixes():
    documented = {
        suffix: names(formats)
        for formats, suffixes, _ in tables("docs/text.md", "Files")[0]
        for suffix in names(suffixes)
    }
    assert documented.keys() == SUFFIXES.keys()
    assert all(SUFFIXES[suffix] in formats for suffix, formats in documented.items())


def test_every_variable_is_listed():
    packages = [ROOT / "motet", *ROOT.glob("*/motet_*")]
    source = "".join(file.read_text("utf-8") for each in packages for file in each.rglob("*.py"))
    settings = {option.envvar for server in SERVERS for option in flags(server).values()}
    used = set(re.findall(r'"(MOTET_[A-Z_]+)"', source))
    assert set(listed(OPTIONS, "Environment variables")) == used - settings


def test_every_route_that_is_named_exists():
    paths = gateway_app(LocalTransport([]), read_pairs=lambda *_: []).openapi()["paths"]
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    routes |= {"GET /health", "GET /metrics"}  # which the schema leaves out
    spans = {span for page in MANUAL for span in code_spans(page)}
    assert {span for span in spans if re.fullmatch(r"[A-Z]+ /\S*", span)} <= routes


def test_every_metric_is_listed():
    served = set(re.findall(r"# TYPE (motet_\w+)", exposition().decode()))
    metrics = {name for name in served if not name.endswith("_created")}
    assert set(listed("docs/operations.md", "Monitoring")) == metrics


def motet_commands(page):
    """The words after `motet`, in each of a page's commands."""
    code = "".join(block.code for block in blocks(page) if block.language == "sh")
    for line in [*code.replace("\\\n", " ").splitlines(), *code_spans(page)]:
        if found := re.search(r"(?:^|\| |bin/|gateway |-- )motet ([a-z][^|>]*)", line.strip()):
            yield shlex.split(found[1], comments=True)


@pytest.mark.parametrize("page", PAGES)
def test_every_command_exists_with_its_options(page):
    for words in motet_commands(page):
        command = COMMANDS[words[0]]
        if hasattr(command, "commands") and len(words) > 1:
            command = command.commands[words[1]]
        given = {word.partition("=")[0] for word in words if word.startswith("--")}
        assert given <= set(flags(command)), words
