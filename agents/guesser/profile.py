"""A profile: what has been measured about partners. `twentyq calibrate --partner` writes one."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from agents.guesser.forms import ABOUT_THE_KEYWORD, Form, Rates
from agents.guesser.kinds import KINDS
from agents.settings import SettingsError

DEFAULT_PROFILE = Path(__file__).with_name("profile.json")
FORMAT = 1
_MAX_BYTES = 10**7


class Wording(NamedTuple):
    text: str
    rates: Rates


@dataclass(frozen=True)
class Profile:
    forms: dict[Form, Rates]
    """A language model's rates on each form but the handshake."""
    questions: dict[str, Wording] = field(default_factory=dict)
    """For a question of the bank, the wording to ask, and the model's rates on that wording."""
    shares: dict[str, float] = field(default_factory=dict)
    """Of each kind of partner. Empty unless they were fitted to games."""
    models: tuple[str, ...] = ()
    """Those that were measured."""

    def to_json(self) -> str:
        """With a line for each question, so that two profiles can be compared."""
        sections: dict[str, dict[str, Any]] = {
            "shares": self.shares,
            "forms": {form.value: rates for form, rates in self.forms.items()},
            "questions": {name: [text, *rates] for name, (text, rates) in self.questions.items()},
        }
        parts = [f' "format": {FORMAT}', f' "models": {json.dumps(self.models)}']
        for name, section in sections.items():
            lines = (f"\n  {json.dumps(key)}: {json.dumps(row)}" for key, row in section.items())
            parts.append(f' "{name}": {{{",".join(lines)}\n }}')
        return "{\n" + ",\n".join(parts) + "\n}\n"


def profile_file(setting: str) -> Path:
    return Path(setting or DEFAULT_PROFILE)


def load_profile(setting: str = "") -> Profile:
    path = profile_file(setting)
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError("it is larger than the limit of 10 MB")
        content = json.loads(path.read_text(encoding="utf-8-sig"))
        if not isinstance(version := content["format"], int):
            raise ValueError(f"its format must be a number without quotes, not {version!r}")
        if version <= FORMAT:
            return _profile_of(content)
    except OSError as error:
        raise SettingsError(f"Cannot read the profile {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise SettingsError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise SettingsError(
            f"{path} is not a valid profile: {cause}. Make one with `twentyq calibrate --partner`."
        ) from error
    raise SettingsError(f"{path} was written by a newer twentyq. Upgrade to read it.")


def _profile_of(content: dict[str, Any]) -> Profile:
    shares = {kind: _chance(share) for kind, share in content["shares"].items()}
    if shares and shares.keys() != KINDS.keys():
        raise ValueError(f"the shares must be those of: {'; '.join(KINDS)}")
    return Profile(
        {form: Rates(*map(_chance, content["forms"][form.value])) for form in ABOUT_THE_KEYWORD},
        {
            name: Wording(str(text), Rates(_chance(if_true), _chance(if_false)))
            for name, (text, if_true, if_false) in content["questions"].items()
        },
        shares,
        tuple(map(str, content["models"])),
    )


def _chance(value: object) -> float:
    if not isinstance(value, int | float) or not 0 < value < 1:
        raise ValueError(f"{value!r} is not a number above 0 and below 1")
    return float(value)
