"""Reads moses.ini."""

from dataclasses import dataclass, field
from pathlib import Path

from motet_shared.errors import InputError


@dataclass
class Feature:
    """One line of the [feature] section, with its weights."""

    kind: str
    arguments: dict[str, str]
    weights: list[float] = field(default_factory=list)


@dataclass
class MosesConfig:
    path: Path
    sections: dict[str, list[str]]
    features: list[Feature]

    def number(self, section: str, default: int) -> int:
        lines = self.sections.get(section)
        return int(lines[0]) if lines else default

    def file_of(self, feature: Feature) -> Path:
        """A feature's file. Like Moses, this tries the name with .gz too."""
        path = self.path.parent / feature.arguments.get("path", "")
        for candidate in (path, Path(f"{path}.gz")):
            if candidate.is_file():
                return candidate
        raise InputError(
            f"{self.path} names {path} for {feature.kind}, and there is no such file. "
            "Relative paths start from the folder of moses.ini"
        )


def read_config(path: Path) -> MosesConfig:
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in path.read_text("utf-8-sig").splitlines():
        line = line.partition("#")[0].strip()
        if line.startswith("[") and line.endswith("]"):
            lines = sections.setdefault(line[1:-1], [])
        elif line:
            lines.append(line)
    if not sections.get("feature") or not sections.get("weight"):
        raise ValueError("it lacks a [feature] or a [weight] section")

    features: dict[str, Feature] = {}
    for kind, *settings in map(str.split, sections["feature"]):
        arguments = {key: value for key, _, value in (each.partition("=") for each in settings)}
        earlier = sum(feature.kind == kind for feature in features.values())
        features[arguments.get("name", f"{kind}{earlier}")] = Feature(kind, arguments)
    for name, _, weights in (line.partition("=") for line in sections["weight"]):
        if name.strip() not in features:
            raise ValueError(f"it has weights for {name}, which is not among its features")
        features[name.strip()].weights = [float(weight) for weight in weights.split()]
    return MosesConfig(path, sections, list(features.values()))
