"""Detokenization rules that depend on adjacent tokens or on the language.

Each pattern starts with a literal prefix, which lets `re` use its fast prefix search.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

JOIN_MARKER = "\x00"

_VOWEL = "[aeiouhàáâèéêëìíîïòóôùúûüœæy]"
_PATH_PART = r"[A-Za-z0-9-][A-Za-z0-9.-]*+(?= )"
# Prose can follow a trailing slash, so a short word before another word is not a path part.
_NEXT_SENTENCE_WORD = r"[A-Za-z]{1,3} [^\W_]"
_URL_DELIMITER = rf"/ @|/(?! {_NEXT_SENTENCE_WORD})|[_=%+~]|[?&#](?= [\w.-]+ [=_])|:(?= \d+ /)"
_URL_SUFFIX = rf"(?: (?:{_URL_DELIMITER}) {_PATH_PART}| [/=](?= ))*+"
_PLACEHOLDERS = "NUMBER|PRS_ORG|NAME|URL|EMAIL|ADDRESS|ORDER|PHONENUMBER"  # WMT's
_SPACED_PERCENT_LANGUAGES = {"fr", "de", "cs", "sk", "sv", "fi", "no", "nb", "da"}
_ELIDED_PREFIXES = {
    "ca": "[ldsmnt]",
    "oc": "[ldsmnt]|qu",
    "fr": "[ldsmntjcç]|qu|jusqu|lorsqu|puisqu|quoiqu|quelqu|presqu|aujourd",
    "it": "[ldsmntcv]|un|(?:d[ae]|ne|a|su|que|co)ll|quest|nessun|anch|com|dov|cos|sant|tutt|senz",
}
_CLITICS = {
    "pt": r"(?<=\w - )(?:lhes?|l[oa]s?|me|te|se|vos)|(?<=(?:ou|eu|iu|ei) - )(?:[oa]s?|nos)"
    r"|(?<=(?:am|em|ão) - )n[oa]s?|(?<=(?:lo|la|se|me|te|he) - )(?:ei|ás?|ão|emos|iam?)",
    "ca": r"(?<=[rtuam] - )(?:me|te|se|nos|vos|lo|la|los|les|li|ho|hi|ne)",
    "fr": r"(?<=[tdzse] - )(?:t - )?(?:je|tu|ils?|elles?|on|nous|vous|moi|toi|ce|ci|là)",
}


@dataclass(frozen=True)
class JoinRule:
    triggers: tuple[str, ...]  # the rule is skipped if the text contains none of these substrings
    pattern: re.Pattern[str]
    replacement: str | Callable[[re.Match[str]], str]


def _remove_spaces(match: re.Match[str]) -> str:
    return match[0].replace(" ", "")


def _join_emoticon(match: re.Match[str]) -> str:
    return " " + _remove_spaces(match)


def _build_rule(pattern: str, *triggers: str) -> JoinRule:
    """Return a rule that removes the spaces from each match of `pattern`."""
    return JoinRule(triggers or ("",), re.compile(pattern), _remove_spaces)


@cache
def build_language_rules(language: str) -> tuple[JoinRule, ...]:
    return (
        *_build_web_rules(),
        *_build_number_rules(language),
        *_build_apostrophe_rules(language),
        *_build_word_rules(),
    )


@cache
def build_clitic_rules(language: str) -> tuple[JoinRule, ...]:
    pattern = _CLITICS.get("pt" if language == "gl" else language)
    # Applied twice, for a pronoun inside a verb: dar - lhe - ei.
    return (_build_rule(f" - (?:{pattern})(?= )"),) * 2 if pattern else ()


def _build_web_rules() -> list[JoinRule]:
    return [
        _build_rule(rf" : / / {_PATH_PART}{_URL_SUFFIX}", "/"),
        _build_rule(rf"\.(?:com|org|net|co|ly|be)(?= /){_URL_SUFFIX}", "/"),
        _build_rule(r" _ (?<=[\w@#] _ )(?:_ )*+(?=[^\W_])", "_"),
        _build_rule(r" @ (?<=[A-Za-z0-9] @ )(?=[A-Za-z0-9-]++(?:\.[A-Za-z]{2,}+)+\.? )", "@"),
        _build_rule(r" #(?<= [CF] #)(?= )", "#"),
        # A #PLACEHOLDER#. It must not consume the # of a second hashtag: #DIY #home.
        _build_rule(rf"# (?<= # )(?:(?:{_PLACEHOLDERS}) #|[A-Z_-]{{3,40}} #(?! \w))(?= )", "#"),
        _build_rule(r"@ (?<= @ )(?=\w)", "@"),
        _build_rule(r"# (?<= # )(?=\w)", "#"),
    ]


def _build_number_rules(language: str) -> list[JoinRule]:
    rules = [
        _build_rule(r" : (?<=\d : )(?<!\d\d\d : )(?=[0-5]\d(?![\d%]|[.,]\d))"),
        # A currency symbol that follows one amount does not belong to the next number.
        *(
            _build_rule(rf"{re.escape(symbol)} (?<= . )(?<!\d . )(?=\d)", symbol)
            for symbol in ("$", "£", "€", "¥", "₹", "₩", "₽")
        ),
        _build_rule(r" ° (?=[CF] )", "°"),
        _build_rule(r" [¼½¾](?<=\d .)", "¼", "½", "¾"),
    ]
    if language == "tr":
        rules.append(_build_rule(r"% (?=\d)"))
    if language not in _SPACED_PERCENT_LANGUAGES:
        rules.append(_build_rule(r" %(?<=\d %)" + (r"(?! \d)" if language == "eu" else "")))
    return rules


def _build_apostrophe_rules(language: str) -> list[JoinRule]:
    rules = [
        # English words and names occur in every language: McDonald's, O'Brien.
        _build_rule(
            r" ['’](?<=\w .) ?(?:s|S|t(?<=n . t)|t(?<=n .t)|ll|ve|re|m(?<=I . m))(?= )", "'", "’"
        ),
        _build_rule(r" ['’] ?(?=[A-Z])(?:(?<=\b[OD] . )|(?<=\b[OD] .))", "'", "’"),
    ]
    if language == "en":
        rules += [
            _build_rule(r" ['’](?<=\w .) ?(?:d|m|T|RE|LL|VE|M|D|clock|all)(?= )", "'", "’"),
            _build_rule(r" n't(?= )"),
        ]
    if language == "fr":
        rules.append(_build_rule(r"[?!](?: [?!])+", "! !", "? ?", "? !", "! ?"))
    if language == "it":
        rules.append(_build_rule(r" ['’](?<= po .)(?= )", "'", "’"))
    if language == "ca":
        rules.append(_build_rule(r" ['’] (?<=[aeiouàèéíòó] . )(?:[lnm]|ls|ns|t)(?= )", "'", "’"))
    if language in ("uk", "be"):
        rules.append(_build_rule(r" ['’ʼ] (?<=[бпвмфрзд] . )(?=[яюєїеё])", "'", "’", "ʼ"))
    if elided_prefixes := _ELIDED_PREFIXES.get(
        language, "d" if language in ("es", "pt", "gl") else "[ld]"
    ):
        next_character = rf"(?:{_VOWEL}|[\d\"«“]|(?-i:[A-Z]))"
        rules.append(
            JoinRule(
                ("'", "’"),
                re.compile(rf"([ -](?:{elided_prefixes})) ?(['’]) (?={next_character})", re.I),
                lambda match: f"{match[1]}{match[2]}{JOIN_MARKER} ",
            )
        )
    return rules


def _build_word_rules() -> list[JoinRule]:
    return [
        _build_rule(r" · (?<=[lL] · )(?=[lL])", "·"),
        _build_rule(r" \+ \+(?<=\w \+ \+)", "+"),
        _build_rule(r"\* (?<= \* )\*(?= )", "*"),
        JoinRule(("*",), re.compile(r" (\*\*?) (\w[^*\n]{0,80}) \1(?= )"), r" \1\2\1"),
        # A suffix or a compound, as in “Brexit”-a.
        JoinRule((" -",), re.compile(r" -(?<=[”»’€$£%#)] -)(?=[^\W\d])"), f" {JOIN_MARKER}-"),
        _build_rule(r"< (?<= < )(?:/ )?[A-Za-z][A-Za-z0-9]{0,19} (?:/ )?>(?= )", "<"),
        JoinRule((":", ";"), re.compile(r" ([:;]) (- )?([()DP])(?= \n| $)"), _join_emoticon),
        _build_rule(r" / (?<=\w / )(?=\w)", "/"),
        _build_rule(r" & (?:(?<=\b[A-Z] & )|(?<=\b[A-Z]{2} & ))(?=[A-Z]{1,2}\b)", "&"),
    ]
