"""Words with their roles in the sentence (Cosoi, Sgarciu and Vlad), from spaCy's parser."""

from functools import cache, lru_cache
from typing import Any

from classifier.texts import MethodError, Text

_MODEL = "en_core_web_sm"
_MAX_CHARS = 2000
_ROLES = {
    **dict.fromkeys(("nsubj", "nsubjpass", "csubj"), "subj"),
    **dict.fromkeys(("dobj", "dative", "attr", "oprd"), "obj"),
    **dict.fromkeys(("ROOT", "xcomp", "ccomp", "advcl", "relcl"), "verb"),
    **dict.fromkeys(("amod", "compound", "nmod", "acomp"), "mod"),
    "pobj": "prep",
}


# Parsing is slow, and a text is seen in training, in judging and in each fold of an evaluation.
@lru_cache(10_000)
def roles(text: Text) -> tuple[str, ...]:
    """Such as `subj_john` and `obj_ball`. The parser knows English only."""
    parts = (" ".join(part.split()) for part in (text.title, text.body[:_MAX_CHARS]))
    return tuple(
        f"{_ROLES[token.dep_]}_{token.lemma_.lower()}"
        for part in parts
        for token in _parser()(part)
        if token.dep_ in _ROLES and not token.is_stop and token.is_alpha
    )


@cache
def _parser() -> Any:
    try:
        import spacy

        return spacy.load(_MODEL, exclude=["ner"])
    except (ImportError, OSError) as error:
        raise MethodError(
            f"Syntactic roles need spaCy and its model {_MODEL}; install Nightsift as '.[roles]',"
            f" then run `python -m spacy download {_MODEL}` in its environment."
        ) from error
