"""Patterns from the AWS provider's import pages, which name an id's parts in prose and give an example."""

import re
from collections.abc import Iterable

from .schema import ASSIGNED, Patterns, Type, Types, looks_drawn, snake_case

# The package names some services otherwise than the provider does.
_PREFIXES = {
    "amp": ["prometheus"],
    "cfg": ["config"],
    "costexplorer": ["ce"],
    "directconnect": ["dx"],
    "directoryservice": ["directoryservice", "directory"],
    "ec2clientvpn": ["ec2clientvpn"],
    "elb": ["", "elb"],
    "macie": ["macie2"],
    "opensearchingest": ["osis"],
    "rds": ["rds", "db"],
    "resourceexplorer": ["resourceexplorer2"],
    "route53recoverycontrol": ["route53recoverycontrolconfig"],
    "s3": ["s3", "s3bucket"],
}
_SEPARATORS = {"comma": ",", "colon": ":", "slash": "/", "pipe": "|", "underscore": "_"}
_ACCOUNTS = ("account_id", "aws_account_id", "catalog_id")
_SETTINGS = ("_policy", "_configuration", "_config", "_settings", "_options", "_rotation")
_FILLER = re.compile(r"\b(the|their|its|a|an|amazon|attribute|argument|value)\b", re.IGNORECASE)
_ARN = re.compile(r"arn:aws[\w-]*:([\w-]+):([\w-]*):(\d*):(?:([A-Za-z_-]+)([/:]))?([^,|]*)")


def _type_at(path: str, by_letters: Types) -> Type | None:
    service, _, resource = path.removeprefix("package/").removesuffix(".d.ts").lower().partition("/")
    names = (prefix + resource for prefix in (*_PREFIXES.get(service, [service]), ""))
    return next((by_letters[name] for name in names if name in by_letters), None)


def _account(type: Type) -> str:
    field = next((each for each in (*type.required("account_id"), *_ACCOUNTS) if type.can_set(each)), None)
    return f"{{{field}|@account}}" if field else "{@account}"


def _placeholder(phrase: str, type: Type) -> str | None:
    """What stands for a part that the page calls `phrase`, such as "the rule's name"."""
    phrase = re.sub(r"\b(ID|ARN)s\b", r"\1", re.sub(r"(.*) of (.*)", r"\2 \1", phrase))
    words = snake_case(_FILLER.sub(" ", phrase)).replace("identifier", "id").split("_")
    for field in ("_".join(words[start:]) for start in range(len(words))):
        if field in _ACCOUNTS:
            return _account(type)
        if field == "region":
            return "{@region}"
        noun, _, ending = field.rpartition("_")
        spellings = [field, re.sub(r"(^|_)id$", r"\1identifier", field)]
        if ending == "name" and noun:
            spellings.append("name" if type.is_called(noun) else noun)
        if noun and not type.is_called(noun) and len(longer := type.required(f"_{field}")) == 1:
            spellings += longer
        if field == "name" and (own := type.own_name()):
            spellings.append(own)
        if found := next((each for each in spellings if type.can_set(each)), None):
            return f"{{{found}}}"
        if field.endswith(("id", "arn")) and (type.is_computed(field) or (noun and type.is_called(noun))):
            return ASSIGNED
    return None


def _phrases(sentence: str) -> list[str]:
    sentence = sentence.replace("Amazon Resource Name (ARN)", "ARN")
    named = re.split(r",? (?:separated|delimited|joined|concatenated|which)\b|\(|\. ", sentence)[0]
    quoted = [each for each in re.findall(r"`([^`]+)`", named) if re.search(r"\w", each)]
    if len(quoted) == 1 and re.search(r"[/:,|]", quoted[0]):
        return re.split(r"[/:,|]", quoted[0])
    listed = re.split(r",? and |, ", re.sub(r".*(?:combining|combination of|string of) ", "", named))
    return quoted if len(quoted) >= len(listed) and "` of " not in named else listed


def _separator(sentence: str, example: str, count: int) -> str | None:
    spelt = re.search(r"`[^`]*\w([/:,|])[^`]+`|`([/:,|_])`", sentence)
    said = [mark for word, mark in _SEPARATORS.items() if re.search(rf"\b{word}", sentence)]
    shown = [mark for mark in ",|/:_" if _ARN.sub("arn", example).count(mark) == count - 1]
    stated = [spelt[1] or spelt[2]] if spelt else said
    return next((mark for mark in (*stated, *shown) if mark in example), None)


def _of_arn(example: str, type: Type) -> list[str]:
    """An ARN that ends in a name may go on with a part that the cloud assigns, which an example leaves out."""
    arn, name = _ARN.fullmatch(example), type.own_name()
    if not arn:
        return [ASSIGNED]
    region, account = ("{@region}" if arn[2] else ""), ("{@account}" if arn[3] else "")
    start = f"arn:{{@partition}}:{arn[1]}:{region}:{account}:{arn[4] or ''}{arn[5] or ''}"
    is_named = name and not looks_drawn(arn[6]) and not re.search(r"[/:]", arn[6])
    return [*([f"{start}{{{name}}}"] if is_named else []), start + ASSIGNED]


def _from_passage(sentence: str, example: str, type: Type) -> list[str]:
    parts = [_placeholder(phrase, type) for phrase in _phrases(sentence)]
    known = [part for part in parts if part]
    if not known or len(known) != len(parts) or len(set(known)) != len(known):
        return []
    if len(known) > 1:
        separator = _separator(sentence, example, len(known))
        pieces = example.split(separator or " ")
        is_whole = len(pieces) == len(known) or (len(pieces) > len(known) and separator in ("/", ":", "_"))
        return [separator.join(known)] if separator and is_whole else []
    if known != [ASSIGNED]:
        has_more_parts = re.search(r"[,|]", example) or (":" in example and not re.match(r"arn:|https?:", example))
        is_anothers = known[0].startswith("{@") and type.own_name()  # the id of an account is no name of it
        return [] if has_more_parts or is_anothers else known
    if re.search(r"corresponds to the name", sentence) and (name := type.own_name()):
        return [f"{{{name}}}"]
    parents = type.required("_id") + type.required("_arn")
    if type.name.endswith(_SETTINGS) and len(parents) == 1 and not type.own_name() and "tags" not in type.attributes:
        return [f"{{{parents[0]}}}"]
    if example.startswith("arn:") and "," not in example:
        return _of_arn(example, type)
    is_boilerplate = example.endswith("-id-12345678")  # the pages' template has it, whatever the id is
    is_drawn = looks_drawn(example) or example == "aabbccddee" or re.fullmatch(r"<\w*id>", example)
    return known if is_drawn and not is_boilerplate and not re.search(r"[,|/]", example) else []


def from_pages(pages: Iterable[tuple[str, str]], types: Types) -> Patterns:
    by_letters = {name.removeprefix("aws_").replace("_", ""): type for name, type in types.items()}
    patterns: Patterns = {}
    for path, page in pages:
        section = re.search(r"## Import(.*?)\*/\nexport declare class", page, re.DOTALL)
        if not section or not (type := _type_at(path, by_letters)):
            continue
        text = re.sub(r"\s*\n \*", " ", section[1]).replace("Using `pulumi import`,", "")
        passage = re.search(r"\b(?:using|by) ([^#]*?)\.?\s*(?:For example|```).*?\$ pulumi import \S+ \S+ +(\S+)", text)
        found = _from_passage(passage[1], passage[2].strip("'\""), type) if passage else []
        if found and all(map(type.fits, found)):
            patterns[type.name] = found
    return patterns
